/* Tables as spreadsheets, data frames and print statements save them. */
#include "spellings.h"

FOLDER_SUITE(tables);

#define CSV "1,1,4\n2,1,-1.5\n2,2,10\n3,2,2\n3,3,25\n"
#define FROM_ZERO "0 0 4\n1 0 -1.5\n1 1 10\n2 1 2\n2 2 25\n"
#define DENSE "4.0,-1.5,0.0\n-1.5,10.0,2.0\n0.0,2.0,25.0\n"

Test(tables, triplets_from_zero_or_after_their_sizes)
{
    ASSERT_SAMPLES(FROM_ZERO, "2 2 25\n0 1 -1.5\n1 2 2\n0 0 4\n1 1 10\n", "3 3 5\n" SAMPLE_ENTRIES,
                   "3 3 5\n" FROM_ZERO, "3 5\n" SAMPLE_ENTRIES, "3 3\n" FROM_ZERO,
                   "3\n" SAMPLE_ENTRIES, "3\n5\n" SAMPLE_ENTRIES, "3,3,5\n" CSV, "3,5,\n" CSV,
                   "3.0e+00 3.0e+00 5.0e+00\n" SAMPLE_ENTRIES,
                   "3 3 5\n3 3 25\n3 2 2\n2 2 10\n2 1 -1.5\n1 1 4\n",
                   "3 3 25\n1 1 4\n2 1 -1.5\n2 2 10\n3 2 2\n");
}

Test(tables, a_size_line_gives_the_order)
{
    assert_matrix("4 4 2\n1 1 4\n2 2 5\n", 4, (double[]){4, 5}, 2);
    assert_matrix("4 2\n0 0 4\n1 1 5\n", 4, (double[]){4, 5}, 2);
    assert_matrix("2 2 2\n1 1 4\n2 1 5\n", 2, (double[]){4, 5}, 2);
}

Test(tables, triplets_with_a_header_or_row_labels)
{
    ASSERT_SAMPLES(
        "row,col,value\n" CSV,
        "sep=,\r\nStiffness of 2 springs,,\r\n,,\r\nRow index,Column index,K\r\n-,-,N/m\r\n" CSV,
        "i\tj\tv\n" SAMPLE_ENTRIES, "data,row,col\n4,0,0\n-1.5,1,0\n10,1,1\n2,2,1\n25,2,2\n",
        "0,1,2\n1.0,1.0,4.0\n2.0,1.0,-1.5\n2.0,2.0,10.0\n3.0,2.0,2.0\n3.0,3.0,25.0\n",
        ",row,col,data\n0,0,0,4\n3,1,0,-1.5\n4,1,1,10\n7,2,1,2\n8,2,2,25\n",
        ",0,1,2\n0,1,1,4\n1,2,1,-1.5\n2,2,2,10\n3,3,2,2\n4,3,3,25\n",
        "0,1,1,4\n1,2,1,-1.5\n2,2,2,10\n3,3,2,2\n4,3,3,25\n",
        "id,i,j,x\n1,1,1,4\n2,2,1,-1.5\n3,2,2,10\n4,3,2,2\n5,3,3,25\n",
        "\"i\" \"j\" \"x\"\n\"1\" 1 1 4\n\"2\" 2 1 -1.5\n\"3\" 2 2 10\n\"4\" 3 2 2\n\"5\" 3 3 25\n",
        "\"\";\"i\";\"j\";\"x\"\n\"1\";1;1;4\n\"2\";2;1;-1,5\n\"3\";2;2;10\n\"4\";3;2;2\n\"5\";3;3;"
        "2,5e1\n",
        ",i,j,v\n,1,1,4\n,2,1,-1.5\n,2,2,10\n,3,2,2\n,3,3,25\n",
        "\"1,1,4\"\n\"2,1,-1.5\"\n\"2,2,10\"\n\"3,2,2\"\n\"3,3,25\"\n",
        "#NOTE! by hand\n1 1 4;\n2 1 -1.5; % a, b\n2 2 10;\n3 2 2;\n3 3 25;\n");
}

Test(tables, dense_matrices)
{
    ASSERT_SAMPLES(DENSE, "0,1,2\n" DENSE, "V1,V2,V3\n" DENSE, "3\n" DENSE,
                   ",0,1,2\n0,4,-1.5,0\n1,-1.5,10,2\n2,0,2,25\n",
                   ",u,v,w\nu,4,-1.5,0\nv,-1.5,10,2\nw,0,2,25\n");
    assert_matrix("0 0 0 7\n0 1 0 0\n0 0 2 0\n7 0 0 0\n", 4, (double[]){7, 1, 2}, 3);
    assert_matrix("i,j,v\n1,1,2\n1,2,3\n2,3,5\n", 3, (double[]){2, 3, 5}, 3);
}

Test(tables, faults_are_named)
{
    ASSERT_REFUSALS({"3 3 6\n" SAMPLE_ENTRIES, "line 1: this looks like the sizes"},
                    {"3 3 5\n1 1 4.0\n2 1 -1.5\n2 2 10.0\n", "with 5 entries, and 3 follow"},
                    {"2 2 2\n2 1 1\n1 1 3\n", "line 1: this looks like the sizes"},
                    {"3 6\n" SAMPLE_ENTRIES, "line 1: 6 entries are declared, and 5 follow"},
                    {"2 5\n" SAMPLE_ENTRIES, "line 5: row 3 in a matrix of 2 rows"},
                    {"3\n0 0 1\n3 3 1\n", "other indices count from 0"},
                    {"4 1 0\n1 3 1\n0 1 2\n", "a dense matrix or three triplets"},
                    {"0,1,2\n" CSV, "an entry or the columns' names"},
                    {"x,1,4\n" CSV, "line 1: the row starts with a word"},
                    {CSV "row,col,value\n", "line 6: the value \"col\" is not a number"},
                    {"i,j,v\n1,1,NA\n", "line 2: the value \"NA\""},
                    {CSV "3,,1\n", "line 6: a value is missing"},
                    {CSV ",3,1,1\n", "line 6: a cell is empty"},
                    {CSV "3,1,1,5\n", "or a decimal comma"}, {"1 1 4,5\n", "decimal comma"},
                    {"1,1,\"4,5\"\n", "decimal comma"},
                    {"1;1;4,5\n2;2;1.000\n", "line 2: the table has both points and decimal"},
                    {"1 2\n3 4\n", "not symmetric"}, {"1 2\n3 4\n5 6\n", "3 by 2 is not square"});
}

Test(tables, an_error_of_a_spreadsheet_is_no_comment)
{
    ASSERT_REFUSALS(
        {CSV "#N/A,1,2\n", "line 6: #N/A is a spreadsheet's error"},
        {"#REF!;1;2\n" CSV, "line 1: #REF! is"}, {"i,j,v\n#NAME?,1,2\n" CSV, "line 2: #NAME?"},
        {"1,1,#DIV/0!\n", "line 1: #DIV/0! is"}, {"1 1 4\n#WERT! 1 2\n", "line 2: #WERT!"},
        {SAMPLE "#VALUE!\t1\t2\n", "line 8: more entries"},
        {SYMMETRIC "1 1 1\n#NUM! 1 1\n", "line 3: #NUM! is"});
    ASSERT_VECTOR_REFUSALS({"7\n#N/A\r\n0\n-2\n", "line 2: #N/A is"});
}

Test(tables, a_lone_word_is_a_comment_only_where_the_entries_are_counted)
{
    ASSERT_SAMPLES(SYMMETRIC "#N/A\n3 3 5\n#NOTE!\n" SAMPLE_ENTRIES " #WHY? \r\n");
    ASSERT_VECTORS("%%MatrixMarket matrix array real general\n#NOTE!\n3 1\n7\n0\n-2\n");
    ASSERT_REFUSALS(
        {"%%MatrixMarket matrix array real symmetric\n1 1\n#NUM!\n", "line 3: #NUM! is"},
        {"1 1 4\n#N/A\n2 2 5\n", "line 2: #N/A is"});
    ASSERT_VECTOR_REFUSALS({"3\n7\n#REF!\n-2\n", "line 3: #REF! is"});
}

Test(tables, vectors)
{
    ASSERT_VECTORS(
        "7,0,-2", "7.0, 0.0, -2.0,\n", "7;0,0;-2\n", "\"7\",\"0\",\"-2\"\n", "7,\n0,\n-2,\n",
        "\"7\"\n\"0\"\n\"-2\"\n", "b\n7\n0\n-2\n", "b1,b2,b3\n7,0,-2\n", "b,7,0,-2\n",
        "3\n7\n0\n-2\n", "3 1\n7\n0\n-2\n", "3\n7 0 -2\n", "0\n7.0\n0.0\n-2.0\n", "0,1,2\n7,0,-2\n",
        ",0\n0,7\n1,0\n2,-2\n", ",b\n0,7\n1,0\n2,-2\n", ",0,1,2\n0,7,0,-2\n",
        "\t0\n0\t7\n1\t0\n2\t-2\n", "\tb\n0\t7\n1\t0\n2\t-2\n", "0,7.0\n1,0.0\n2,-2.0\n",
        "index,0\n0,7\n1,0\n2,-2\n", "node,load\n10,7\n20,0\n30,-2\n",
        "\"\",\"x\"\n\"1\",7\n\"2\",0\n\"3\",-2\n", "\"x\"\n\"1\" 7\n\"2\" 0\n\"3\" -2\n",
        "\"\",0\n0,7\n1,0\n2,-2\n", "name,load\nu,7\nv,0\nw,-2\n");
}

Test(tables, numbers_that_could_be_a_header_or_labels)
{
    assert_vectors("0,1,2\n", 1, (double[]){0, 1, 2});
    assert_vectors("0\n0.5\n1.5\n", 1, (double[]){0, 0.5, 1.5});
    assert_vectors("3\n5\n1\n", 1, (double[]){3, 5, 1});
    assert_vectors("1.0,7\n2.0,8\n4.0,9\n", 2, (double[]){1, 2, 4, 7, 8, 9});
    assert_vectors("b,c\n4,7\n5,8\n6,9\n", 2, (double[]){4, 5, 6, 7, 8, 9});
    assert_vectors("0,1\n4,7\n5,8\n6,-9\n", 2, (double[]){4, 5, 6, 7, 8, -9});
}

Test(tables, faults_of_vectors_are_named)
{
    ASSERT_VECTOR_REFUSALS({"4,5\n2,25\n-3,5\n", "line 1: a decimal comma"},
                           {"b\n1,5\n2,5\n3,5\n", "line 2: a decimal comma"},
                           {"0\n1,5\n2,5\n3,5\n", "line 2: a decimal comma"},
                           {"7\n0,5\n-2\n", "line 2: a decimal comma"},
                           {"\"1,5\"\n\"2,5\"\n\"3,5\"\n", "decimal comma"},
                           {"1,5 2,5 3,5\n", "decimal comma"},
                           {"nan\n7\n0\n-2\n", "line 1: the value is NaN"},
                           {"0\n7\n0\n-2\n", "line 1: there are 4 numbers for 3 rows"},
                           {"1\n7\n0\n-2\n", "4 rows, and the matrix has 3"},
                           {"0.0 7.0\n1.0 0.0\n2.0 -2.0\n", "the rows' numbers or a vector"},
                           {"4 1\n7\n0\n-2\n", "line 1: this is no row"},
                           {",b\n2,-2\n0,7\n1,0\n", "line 3: the rows' labels are out of order"});
}

/* Harwell-Boeing files: their Fortran formats, and their right-hand sides. */
#include "spellings.h"

FOLDER_SUITE(boeing);

#define START "a title\n3 1 1 1\nrsa 3 3 5 0\n"
#define INDICES(format, pointers, indices)                                                         \
    START format format "(5F5.1)\n" pointers indices "  4.0 -1.5 10.0  2.0 25.0\n"
#define VALUES(format, values) START "(4I2) (5I1) " format "\n 1 3 5 6\n12233\n" values
#define WITH_RHS(format, type, numbers)                                                            \
    "a title\n4 1 1 1 1\nRSA 3 3 5 0\n(4I2) (5I1) (5F4.1) " format "\n" type                       \
    "\n 1 3 5 6\n12233\n 4.0-1.510.0 2.025.0\n" numbers

Test(boeing, formats_of_indices)
{
    ASSERT_SAMPLES(INDICES("(1X,10I1)", " 1356\n", " 12233\n"),
                   INDICES("( 2 (2x, 2i1) )", "  13  56\n", "  12  23\n  3\n"),
                   INDICES("(I3,2(I1))", "  135\n6\n", "  122\n33\n"),
                   INDICES("(T3,3I2.2)", "  010305\n  06\n", "  010202\n  0303\n"),
                   INDICES("(2I1/3I1)", "13\n56\n", "12\n233\n"),
                   INDICES("(*(I0,:,1X))", "1 3 5 6\n", "1 2 2 3 3\n"));
}

Test(boeing, formats_of_values)
{
    ASSERT_SAMPLES(VALUES("(1P3E8.1)", " 4.0E+00-1.5E+00 1.0E+01\n 2.0E+00 2.5E+01\n"),
                   VALUES("(1X,1P,3(D8.1,1X))", "  4.0D+00 -1.5D+00  1.0D+01\n 2.0D+00  2.5D+01\n"),
                   VALUES("(3(1PE8.1))", " 4.0E+00-1.5E+00 1.0E+01\n 2.0E+00 2.5E+01\n"),
                   VALUES("(SP,3ES9.1E3)", "+4.0E+000-1.5E+000+1.0E+001\n+2.0E+000+2.5E+001\n"),
                   VALUES("(3EN8.1)", " 4.0E+00-1.5E+0010.0E+00\n 2.0E+0025.0E+00\n"),
                   VALUES("(-1P,3E9.3)", "0.040E+02-.015E+020.010E+03\n0.020E+020.025E+03\n"),
                   VALUES("(1P,3G9.3)", " 4.00    -1.50     10.0    \n 2.00     25.0    \n"),
                   VALUES("(2P,5F6.1)", " 400.0-150.01000.0 200.02500.0\n"),
                   VALUES("(5(G0,1X))", "4.0 -1.5 10.0 2.0 25.0\n"));
}

Test(boeing, faults_are_named)
{
    ASSERT_REFUSALS({VALUES("(5A4)", ""), "line 4: expected a Fortran format"},
                    {VALUES("(5(F4.1)", ""), "line 4: expected a Fortran format"},
                    {VALUES("(999999999(1X))", ""), "line 4: expected a Fortran format"},
                    {VALUES("(F4.1,A4)", " 4.0\n"), "cannot follow the format"},
                    {VALUES("(1X,5F4.1)", "-14.0-1.510.0 2.025.0\n"), "that their format skips"},
                    {VALUES("(1P,5E4.1)", " 4.0-1.510.0 2.025.0\n"), "4.0 is ambiguous"});
}

Test(boeing, right_hand_sides)
{
    ASSERT_SAMPLES(WITH_RHS("(3F4.1)", "F 1", " 7.0 0.0-2.0\n"));
    ASSERT_VECTORS(WITH_RHS("(2F4.1)", "F             1             0", " 7.0 0.0\n-2.0\n"),
                   WITH_RHS("(3F4.1)", "FGX 1", " 7.0 0.0-2.0\n 1.0 1.0 1.0\n 2.0 2.0 2.0\n"),
                   WITH_RHS("(3F4.1)", "MNN 1 2", " 1 3\n13\n 7.0-2.0\n"),
                   "b\n3 1 1 1\nrra 3 1 2 0\n(2I2) (2I2) (2F4.1)\n 1 3\n 1 3\n 7.0-2.0\n");
    const double two[] = {1, 2, 3, 4, 5, 6};
    assert_vectors(WITH_RHS("(4F3.1)", "F 2", "1.02.03.04.0\n5.06.0\n"), 2, two);
    assert_vectors(WITH_RHS("(2F3.1)", "F 2", "1.02.0\n3.0\n4.05.0\n6.0\n"), 2, two);
    ASSERT_VECTOR_REFUSALS({VALUES("(5F4.1)", ""), "no right-hand side"},
                           {WITH_RHS("(2F4.1)", "F 1", " 7.0 0.0\n"), "1 right-hand side values"},
                           {WITH_RHS("(2F4.1)", "1", ""), "line 5: expected F or M"},
                           {WITH_RHS("(2F4.1)", "F 1000000000", ""), "line 5: too many entries"});
}

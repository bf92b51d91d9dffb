/* A warp multiplies a block of at most 32 x 32 of the factor, or its transpose, by a vector.
 *
 * The factor does not depend on the sweep, so a block is loaded before the wait for its vector. */
#pragma once

#include "fused/cuda/panel.cuh"

/* One row of the vectors: a value for each right-hand side. */
template <typename real, int COUNT>
struct alignas(COUNT > 1 ? 16 : sizeof(real)) Row {
    using Value = real;
    static constexpr int LENGTH = COUNT;
    real value[COUNT];

    __device__ void add(real weight, const Row &other)
    {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            value[i] = fma(weight, other.value[i], value[i]);
    }
};

constexpr int ROW_GROUP = 8;

/* A lane's 32 entries of a block, in groups of GROUP columns so that a narrow block skips the rest.
 * Value i of group g is first[g * group_stride + i * step], or zero where bit GROUP * g + i of
 * `present` is clear. Several right-hand sides leave registers for only half of them at a time. */
template <typename Row, int GROUP = ROW_GROUP>
struct Entries {
    using real = typename Row::Value;
    static constexpr int GROUPS = PANEL / GROUP;
    static constexpr int HELD = Row::LENGTH == 1 ? GROUPS : GROUPS / 2;
    const real *first;
    int step, group_stride, width;
    uint32_t present;
    real held[HELD][GROUP];

    /* Sets every held value, so that none is kept alive from before. */
    DEVICE void fetch(int first_group)
    {
#pragma unroll
        for (int g = first_group; g < first_group + HELD; g++) {
#pragma unroll
            for (int i = 0; i < GROUP; i++)
                held[g % HELD][i] = 0;
            if (g * GROUP < width) {
                const real *entry = first + ptrdiff_t{g} * group_stride;
#pragma unroll
                for (int i = 0; i < GROUP; i++, entry += step)
                    if (present >> (GROUP * g + i) & 1)
                        held[g % HELD][i] = *entry;
            }
        }
    }

    DEVICE Entries(const Panel<const real> &panel, const real *from, int by, uint32_t which)
        : first(from), step(by), group_stride(GROUP * static_cast<int>(afresh(panel.height))),
          width(panel.width), present(which)
    {
        fetch(0);
    }

    /* Calls visit(g, i, entry) for each. */
    template <typename Visitor>
    DEVICE void for_each(Visitor visit)
    {
#pragma unroll
        for (int g = 0; g < GROUPS; g++) {
            if (g * GROUP >= width)
                break;
            if (g == HELD)
                fetch(g);
#pragma unroll
            for (int i = 0; i < GROUP; i++)
                visit(g, i, held[g % HELD][i]);
        }
    }
};

/* The lowest `count` bits, for a count from 1 to 32. */
DEVICE uint32_t low_bits(int count)
{
    return ALL_LANES >> (WARP - count);
}

/* L21 y: each lane takes its row of a strip, unless that is one of the panel's pivots. */
template <typename Row, typename real>
DEVICE Entries<Row> load_rows(const Panel<const real> &panel, int strip)
{
    const int row = strip * WARP + lane_index() - panel.first;
    const bool below = row >= panel.width && row < panel.height;
    return {panel, panel.values + row, panel.height, below ? low_bits(panel.width) : 0};
}

/* Independent sums, so that the additions overlap. Several right-hand sides are that already. */
template <typename Row>
struct PartialSums {
    static constexpr int COUNT = Row::LENGTH == 1 ? 4 : 1;
    Row part[COUNT] = {};

    DEVICE void add(int j, typename Row::Value weight, const Row &row)
    {
        part[j % COUNT].add(weight, row);
    }

    DEVICE void add_to(Row &sum, typename Row::Value sign) const
    {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            sum.add(sign, part[i]);
    }
};

/* y[width .. 32) is zero. */
template <typename Row>
DEVICE void subtract_rows(Entries<Row> &entries, const Row *y, Row &mine)
{
    PartialSums<Row> sums;
    entries.for_each([&](int g, int i, auto entry) { sums.add(i, entry, y[ROW_GROUP * g + i]); });
    sums.add_to(mine, -1);
}

/* L21' x. Several lanes share a column, so that together they read whole sectors, and each has its
 * share of one column in every group. More lanes touch fewer cache lines but keep more sums. */
template <typename Row>
struct ColumnSums {
    static constexpr int COLUMN_LANES = Row::LENGTH == 1 ? 8 : 4;
    static constexpr int GROUP = WARP / COLUMN_LANES, GROUPS = PANEL / GROUP;
    Row part[GROUPS] = {};

    /* At most 32 rows, from first_row up to end_row. */
    static DEVICE Entries<Row, GROUP> load(const Panel<const typename Row::Value> &panel,
                                           int first_row, int end_row)
    {
        constexpr uint32_t FIRST_OF_EACH_GROUP = ALL_LANES / ((1U << GROUP) - 1);
        const int row = first_row + lane_index() % COLUMN_LANES,
                  column = lane_index() / COLUMN_LANES;
        const int rows = min((end_row - row + COLUMN_LANES - 1) / COLUMN_LANES, GROUP);
        const int groups = (panel.width - column + GROUP - 1) / GROUP;
        const uint32_t present = rows > 0 && groups > 0 ? (low_bits(rows) * FIRST_OF_EACH_GROUP) &
                                                              low_bits(GROUP * groups)
                                                        : 0;
        return {panel, &panel.at(row, column), COLUMN_LANES, present};
    }

    /* Adds lane j's row to column j's sum. */
    DEVICE void add_to_columns(const Row &mine)
    {
        const int lane = lane_index(), group = lane % COLUMN_LANES;
#pragma unroll
        for (int i = 0; i < Row::LENGTH; i++) {
            const auto value =
                __shfl_sync(ALL_LANES, mine.value[i], group * GROUP + lane / COLUMN_LANES);
#pragma unroll
            for (int g = 0; g < GROUPS; g++)
                part[g].value[i] += g == group ? value : 0;
        }
    }

    /* x is zero past the block's last row. */
    DEVICE void add(Entries<Row, GROUP> &entries, const Row *x)
    {
        x += lane_index() % COLUMN_LANES;
        entries.for_each(
            [&](int g, int i, auto entry) { part[g].add(entry, x[ptrdiff_t{i} * COLUMN_LANES]); });
    }

    /* Returns column j's sum in lane j. At each step a lane trades half of its sums for its
     * partner's shares of the other half. */
    DEVICE Row finish()
    {
        static_assert(GROUPS == COLUMN_LANES, "each lane ends with one sum");
        const int lane = lane_index();
        Row sum;
#pragma unroll
        for (int i = 0; i < Row::LENGTH; i++) {
#pragma unroll
            for (int half = GROUPS / 2; half > 0; half /= 2)
#pragma unroll
                for (int g = 0; g < half; g++) {
                    const auto low = part[g].value[i], high = part[g + half].value[i];
                    part[g].value[i] = (lane & half ? high : low) +
                                       __shfl_xor_sync(ALL_LANES, lane & half ? low : high, half);
                }
            sum.value[i] = __shfl_sync(ALL_LANES, part[0].value[i],
                                       lane % GROUP * COLUMN_LANES + lane / GROUP);
        }
        return sum;
    }
};

/* Makes each lane's row visible to the warp as vector[lane], or zero from lane `count` on. */
template <typename Row>
DEVICE void share(Row *vector, const Row &mine, int count)
{
    __syncwarp();
    vector[lane_index()] = lane_index() < count ? mine : Row{};
    __syncwarp();
}

/* The inverse of a diagonal block without its unit diagonal, packed by rows in shared memory, where
 * either sweep can read it in its own direction. */
template <typename real>
struct Inverse {
    real packed[PANEL * (PANEL - 1) / 2];

    DEVICE real &at(int row, int column)
    {
        return packed[(row * (row - 1) >> 1) + column];
    }

    /* The next `share` makes it visible. */
    template <typename Row>
    DEVICE void stage(const Panel<const real> &panel)
    {
        const int lane = lane_index();
        const uint32_t later = low_bits(panel.width) & ~low_bits(lane + 1);
        Entries<Row> entries(panel, panel.values + lane, panel.height, later);
        entries.for_each([&](int g, int i, real entry) {
            if (later >> (ROW_GROUP * g + i) & 1)
                at(ROW_GROUP * g + i, lane) = entry;
        });
    }

    /* Multiplies the vector that has `mine` in each lane by the inverse, or by its transpose. */
    template <bool TRANSPOSED, typename Row>
    DEVICE void apply(int width, Row *vector, Row &mine)
    {
        const int lane = lane_index();
        share(vector, mine, width);
        PartialSums<Row> sums;
#pragma unroll 1
        for (int first = 0; first < width; first += ROW_GROUP)
#pragma unroll
            for (int i = 0; i < ROW_GROUP; i++) {
                const int row = TRANSPOSED ? first + i : lane,
                          column = TRANSPOSED ? lane : first + i;
                sums.add(i, column < row && row < width ? at(row, column) : 0, vector[first + i]);
            }
        sums.add_to(mine, 1);
    }
};

/* The selected inversion. A block takes a band of at most 32 rows of a front, with a lane for each.
 *
 * It goes through the front's bands of columns from the last. Each square of Z, once known, is
 * multiplied into all the pivot columns before it, whose sums wait in their places in Z. */
#include "fused/cuda/panel.cuh"
#include "inverse/cuda/kernel.h"
#include "matrix/cuda/rows.cuh"

namespace
{

constexpr int WARPS = INVERSE_THREADS / WARP, COLUMNS_AT_ONCE = 4;

/* Rows or columns of a front: all pivots or all border, and within one block of PANEL. */
struct Band {
    int first, size;
};

DEVICE Band band_before(const InverseFront &front, int end)
{
    const int first = max((end - 1) / PANEL * PANEL, end > front.pivots ? front.pivots : 0);
    return {first, end - first};
}

/* By columns, with padding against bank conflicts. */
template <typename real>
using Square = real[PANEL][PANEL + 1];

template <typename real>
struct InverseSpace {
    Square<real> known, sums;
    uint32_t ticket;
};

/* Where Z has the entry in a row and an earlier or equal column of the whole matrix. */
DEVICE int64_t place_of_entry(const InverseTables &tables, int32_t row, int32_t column)
{
    const InverseFront front = tables.fronts[tables.front_of[column]];
    int low = row - front.first_pivot;
    if (low >= front.pivots) {
        low = front.pivots;
        for (int high = front.rows - 1; low < high;) {
            const int middle = (low + high) / 2;
            if (tables.border[front.border + middle - front.pivots] < row)
                low = middle + 1;
            else
                high = middle;
        }
    }
    const int j = column - front.first_pivot, first = j / PANEL * PANEL;
    return front.factor + panel_start(front.rows, j / PANEL) +
           int64_t{j - first} * (front.rows - first) + low - first;
}

template <typename real>
struct Inverter {
    const InverseArguments &arguments;
    Worker worker;
    InverseSpace<real> &space;
    InverseStep step;
    InverseFront front;

    __device__ Panel<const real> l_at(int column) const
    {
        return panel_of(static_cast<const real *>(arguments.factor) + front.factor, front.pivots,
                        front.rows, column / PANEL);
    }
    __device__ Panel<real> z_at(int column) const
    {
        return panel_of(static_cast<real *>(arguments.inverse) + front.factor, front.pivots,
                        front.rows, column / PANEL);
    }
};

/* Each of these three fills `known` with the square of Z in some rows and columns. */

template <typename real>
DEVICE void fetch_from_ancestors(const Inverter<real> &self, Band rows, Band columns)
{
    const InverseTables &tables = self.arguments.tables;
    const int32_t *border = tables.border + (self.front.border - self.front.pivots);
    const int i = lane_index();
    for (int k = warp_index(); i < rows.size && k < columns.size; k += WARPS) {
        const int32_t row = border[rows.first + i], column = border[columns.first + k];
        self.space.known[k][i] = static_cast<const real *>(
            self.arguments.inverse)[place_of_entry(tables, max(row, column), min(row, column))];
    }
}

template <typename real>
DEVICE void fetch_mirror_image(const Inverter<real> &self, Band rows, Band columns)
{
    const int block = columns.first / PANEL, last_panel = (self.front.pivots - 1) / PANEL;
    if (block != self.step.block)
        block_await(self.worker, self.step.progress + block,
                    min(block, last_panel) - self.step.block + 1);
    const Panel<real> z = self.z_at(rows.first);
    const int k = lane_index();
    for (int i = warp_index(); i < rows.size && k < columns.size; i += WARPS)
        self.space.known[k][i] = z.at(columns.first + k, i);
}

/* Multiplies the sums by the inverse of L's diagonal block, and stores the result. A diagonal block
 * of Z comes from its lower triangle, so that it is symmetric. */
template <typename real>
DEVICE void finish_panel(const Inverter<real> &self, Band rows, Band columns)
{
    const Panel<const real> l = self.l_at(columns.first);
    const Panel<real> z = self.z_at(columns.first);
    const bool on_diagonal = rows.first == columns.first;
    const bool has_sums = columns.first + columns.size < self.front.rows;
    const int i = lane_index();
    for (int k = warp_index(); i < rows.size && k < columns.size; k += WARPS) {
        real sum = has_sums ? z.at(rows.first + i, k) : 0;
        if (on_diagonal && i <= k)
            sum += (i < k ? l.at(l.first + i, k) : 1) / l.at(l.first + k, k);
        self.space.sums[k][i] = sum;
    }
    __syncthreads();
    for (int j = warp_index(); i < rows.size && j < (on_diagonal ? i + 1 : columns.size);
         j += WARPS) {
        real sum = self.space.sums[j][i];
        for (int k = j + 1; k < columns.size; k++)
            sum += self.space.sums[k][i] * l.at(l.first + j, k);
        self.space.known[j][i] = z.at(rows.first + i, j) = sum;
        if (on_diagonal)
            self.space.known[i][j] = sum;
    }
}

/* Subtracts `known` times those rows of L from the sums of the pivot columns before `end`. */
template <typename real>
DEVICE void multiply_known(const Inverter<real> &self, Band rows, Band known, int end)
{
    const bool is_first = known.first + known.size == self.front.rows;
    const int i = lane_index();
    for (int first = warp_index() * COLUMNS_AT_ONCE; i < rows.size && first < end;
         first += WARPS * COLUMNS_AT_ONCE) {
        const Panel<const real> l = self.l_at(first);
        const Panel<real> z = self.z_at(first);
        const real *columns[COLUMNS_AT_ONCE];
        real sums[COLUMNS_AT_ONCE];
#pragma unroll
        for (int c = 0; c < COLUMNS_AT_ONCE; c++) {
            const int j = min(first + c, end - 1) - l.first;
            columns[c] = &l.at(known.first, j);
            sums[c] = is_first ? 0 : z.at(rows.first + i, j);
        }
#pragma unroll 4
        for (int k = 0; k < known.size; k++)
#pragma unroll
            for (int c = 0; c < COLUMNS_AT_ONCE; c++)
                sums[c] -= self.space.known[k][i] * columns[c][k];
#pragma unroll
        for (int c = 0; c < COLUMNS_AT_ONCE; c++)
            if (first + c < end)
                z.at(rows.first + i, first + c - l.first) = sums[c];
    }
}

/* A step's last band of rows gives its signals. */
template <typename real>
DEVICE void invert_band(const Inverter<real> &self, Band rows)
{
    const InverseFront &front = self.front;
    const bool signals = self.step.progress != NO_COUNTER && rows.first % PANEL == 0;
    for (Band columns = {front.rows, 0}; columns.first > 0;) {
        columns = band_before(front, columns.first);
        if (min(rows.first, columns.first) >= front.pivots) {
            fetch_from_ancestors(self, rows, columns);
        } else if (columns.first > rows.first) {
            fetch_mirror_image(self, rows, columns);
        } else {
            finish_panel(self, rows, columns);
            if (signals)
                block_signal(self.worker, self.step.progress + self.step.block);
        }
        __syncthreads();
        multiply_known(self, rows, columns,
                       min(min(columns.first, front.pivots), rows.first + rows.size));
        __syncthreads();
    }
}

template <typename real>
DEVICE InverseArguments of_member(InverseArguments arguments)
{
    to_member_if_any<real>(arguments.job.diagonal, arguments.tables.n);
    to_member_if_any<real>(arguments.job.entries, arguments.tables.value_count);
    to_member(arguments.schedule);
    to_member<real>(arguments.factor, arguments.factor_size);
    to_member<real>(arguments.inverse, arguments.factor_size);
    to_member_if_any<real>(arguments.scale, arguments.tables.n);
    to_member<FactorRecord>(arguments.record);
    return arguments;
}

template <typename real>
__global__ void __launch_bounds__(INVERSE_THREADS) invert(const InverseArguments given)
{
    const InverseArguments arguments = of_member<real>(given);
    if (!is_wanted(arguments.job.members) || !is_unperturbed(arguments.record))
        return;
    const InverseTables &tables = arguments.tables;
    InverseSpace<real> &space = shared_memory<InverseSpace<real>>();
    const Worker worker = join_schedule(arguments.schedule);
    for (uint32_t task;
         (task = draw_ticket(worker, space.ticket)) < static_cast<uint32_t>(tables.task_count);)
        for (int index = tables.task_start[task]; index < tables.task_start[task + 1]; index++) {
            const InverseStep step = tables.steps[index];
            const Inverter<real> self = {arguments, worker, space, step, tables.fronts[step.front]};
            if (step.parent != NO_COUNTER)
                block_await(worker, step.parent, 1);
            for (Band rows = {min((step.block + 1) * PANEL, self.front.rows), 0};
                 rows.first > step.block * PANEL;) {
                rows = band_before(self.front, rows.first);
                invert_band(self, rows);
            }
            if (step.finished != NO_COUNTER)
                block_signal(worker, step.finished);
        }
    if (leave_schedule(worker, space.ticket) == Exit::LAST_AFTER_STALL && threadIdx.x == 0)
        arguments.record->solve_stalled = 1;
}

template <typename real>
__global__ void pick_entries(const InverseArguments given)
{
    const InverseArguments arguments = of_member<real>(given);
    if (!is_wanted(arguments.job.members))
        return;
    const InverseTables &tables = arguments.tables;
    const auto *scale = static_cast<const real *>(arguments.scale);
    const bool is_valid = is_unperturbed(arguments.record) && !arguments.record->solve_stalled;
    const auto entry = [&](int32_t row, int32_t column) -> real {
        if (!is_valid || row < 0)
            return NAN;
        const real z =
            static_cast<const real *>(arguments.inverse)[place_of_entry(tables, row, column)];
        return scale ? z * scale[tables.order[column]] * scale[tables.order[row]] : z;
    };
    auto *diagonal = static_cast<real *>(arguments.job.diagonal),
         *entries = static_cast<real *>(arguments.job.entries);
    for (int64_t k = grid_thread(); diagonal && k < tables.n; k += grid_threads())
        diagonal[tables.order[k]] = entry(static_cast<int32_t>(k), static_cast<int32_t>(k));
    for (int64_t k = grid_thread(); entries && k < tables.value_count; k += grid_threads())
        entries[k] = entry(tables.entries[k].row, tables.entries[k].column);
}

template <typename real>
SDSStatus launch_both(const Executor *on, int32_t blocks, const InverseArguments &arguments)
{
    const int64_t members = arguments.job.members.count;
    SDS_TRY(sds_device_check(launch(invert<real>, blocks, INVERSE_THREADS,
                                    sizeof(InverseSpace<real>), on->stream, arguments, members),
                             "launch the inversion"));
    return launch_threads(on, max(on->n, arguments.tables.value_count), pick_entries<real>,
                          arguments, "copy the inverse's entries", members);
}

} // namespace

SDSStatus sds_cuda_inverse_occupancy(SDSType type, int32_t *blocks_per_multiprocessor)
{
    const bool is_float = type == SDS_FLOAT32;
    return sds_device_check(
        resident_blocks(is_float ? invert<float> : invert<double>, INVERSE_THREADS,
                        is_float ? sizeof(InverseSpace<float>) : sizeof(InverseSpace<double>),
                        blocks_per_multiprocessor),
        "load the inversion kernel");
}

SDSStatus sds_cuda_inverse_launch(const Executor *on, int32_t blocks,
                                  const InverseArguments *arguments)
{
    return on->value_type == SDS_FLOAT32 ? launch_both<float>(on, blocks, *arguments)
                                         : launch_both<double>(on, blocks, *arguments);
}

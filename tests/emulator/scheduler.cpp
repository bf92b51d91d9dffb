/* Blocks, warps and their turns. Lanes never run in step, so a missing __syncwarp shows too. */
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <vector>

#include "emulator.h"
#include "fiber.hpp"
#include "simt.hpp"
#include "support/random.h"

EmulatorSettings emulator_settings = {1, 2, 4, 1, 90, 0};

namespace emulator
{
namespace
{

/* This many turns in a row in which threads only poll are a deadlock. */
constexpr int64_t PATIENCE = 200000;

/* A block keeps the processor for up to 2^LONGEST_RUN steps, so that some fall far behind. */
constexpr int LONGEST_RUN = 10;

std::array<std::atomic<int64_t>, EMULATOR_COUNT_KINDS> totals;

/* What a warp has done of one kind since its lanes last met. */
struct Counts {
    std::array<int, LANES> of_lane;
    int most;
};

/* Each of a warp's masks has one bit for a lane. */
struct Warp {
    uint32_t live = 0, runnable = 0, meeting = 0;
    std::array<uint32_t, LANES> masks{};
    std::array<Combine, LANES> combines{};
    std::array<void *, LANES> records{};
    std::array<Counts, EMULATOR_COUNT_KINDS> counts{};

    void release(uint32_t lanes)
    {
        runnable |= lanes;
        if (is_counting)
            counts = {};
    }
};

struct Block {
    unsigned index = 0;
    size_t first_fiber = 0;
    std::vector<Warp> warps;
    std::vector<unsigned char> shared;
    int live = 0;
    Votes at_barrier{}, last_barrier{};
};

int lowest_lane(uint32_t lanes)
{
    return __builtin_ctz(lanes);
}

void fiber_main();

/* Fibers outlast a launch, because mapping their stacks takes longer than most kernels do. */
thread_local std::vector<std::unique_ptr<Fiber>> fibers;

class Launch
{
  public:
    explicit Launch(const Grid &grid)
        : grid(grid), start_order(static_cast<size_t>(grid.blocks) * grid.rows)
    {
        static thread_local uint64_t launches;
        random.state = emulator_settings.seed * 1000003 + launches++;
        random_permutation(&random, grid.blocks * grid.rows, start_order.data());
        blocks.resize(std::min(grid.blocks * grid.rows, emulator_settings.resident_blocks));
        for (size_t slot = 0; slot < blocks.size(); slot++) {
            blocks[slot].first_fiber = slot * grid.threads;
            admit(blocks[slot]);
        }
        while (fibers.size() < blocks.size() * grid.threads)
            fibers.push_back(std::make_unique<Fiber>(fiber_main, fibers.size()));
    }

    std::string run()
    {
        blockDim = {static_cast<unsigned>(grid.threads), 1, 1};
        gridDim = {static_cast<unsigned>(grid.blocks), static_cast<unsigned>(grid.rows), 1};
        while (!blocks.empty() && diagnosis.empty()) {
            const auto chosen = blocks.begin() + draw(blocks.size());
            run_block(*chosen);
            if (chosen->live == 0 && !admit(*chosen))
                blocks.erase(chosen);
        }
        if (!diagnosis.empty())
            fibers.clear(); /* They stopped in the middle of the kernel. */
        return diagnosis;
    }

    void run_thread()
    {
        grid.kernel();
        warp->live &= ~lane_bit();
        block->live--;
        for (uint32_t lanes = warp->meeting; lanes; lanes &= lanes - 1)
            if (warp->meeting >> lowest_lane(lanes) & 1)
                finish_meeting(lowest_lane(lanes));
        finish_barrier();
        fiber->suspend();
    }

    void meet_warp(uint32_t mask, void *record, Combine combine)
    {
        if (!(mask & lane_bit()))
            fault("a lane is not in the mask of its own warp operation");
        warp->masks[lane] = mask;
        warp->records[lane] = record;
        warp->combines[lane] = combine;
        warp->meeting |= lane_bit();
        finish_meeting(lane);
        fiber->suspend();
    }

    Votes meet_block(bool vote)
    {
        block->at_barrier.yes += vote;
        block->at_barrier.all++;
        finish_barrier();
        fiber->suspend();
        return block->last_barrier;
    }

    void yield()
    {
        warp->runnable |= lane_bit();
        yielded = true;
        fiber->suspend();
    }

    void poll()
    {
        if (++polls % emulator_settings.polls_per_turn != 0)
            return;
        idle_turns = idle_turns_before + 1;
        if (idle_turns > PATIENCE)
            fault("deadlock: every thread that can run is polling");
        yield();
    }

    /* Whether this lane is the first of its warp to come so far. */
    bool leads(EmulatorCount kind)
    {
        Counts &counts = warp->counts[kind];
        const bool first = counts.of_lane[lane]++ == counts.most;
        counts.most += first;
        return first;
    }

    [[noreturn]] void fault(const char *cause)
    {
        diagnose(cause);
        fiber->suspend();
        std::abort();
    }

  private:
    int draw(size_t bound)
    {
        return random_below(&random, static_cast<int32_t>(bound));
    }

    uint32_t lane_bit() const
    {
        return 1U << lane;
    }

    void diagnose(const char *cause)
    {
        diagnosis = std::string(cause) + " (block " + std::to_string(blockIdx.x) + ", thread " +
                    std::to_string(threadIdx.x) + ")";
    }

    /* Starts the grid's next block in a free slot, if one is left. */
    bool admit(Block &slot)
    {
        if (start_order.empty())
            return false;
        slot.index = start_order.back();
        start_order.pop_back();
        slot.live = grid.threads;
        slot.shared.assign(grid.shared_bytes, POISON);
        slot.warps.assign((grid.threads + LANES - 1) / LANES, Warp{});
        for (int thread = 0; thread < grid.threads; thread++)
            slot.warps[thread / LANES].live |= 1U << thread % LANES;
        for (Warp &each : slot.warps)
            each.runnable = each.live;
        return true;
    }

    /* The index of a warp that can run, or -1. It is often the one that ran last. */
    int choose_warp(int last)
    {
        const int count = static_cast<int>(block->warps.size());
        const int first = last >= 0 && !yielded && draw(8) > 0 ? last : draw(count);
        for (int step = 0; step < count; step++)
            if (block->warps[(first + step) % count].runnable)
                return (first + step) % count;
        return -1;
    }

    void run_block(Block &chosen)
    {
        block = &chosen;
        blockIdx = {block->index % gridDim.x, block->index / gridDim.x, 0};
        shared_bytes = block->shared.data();
        int index = -1;
        for (int steps = 1 << draw(LONGEST_RUN + 1); steps > 0 && block->live > 0; steps--) {
            index = choose_warp(index);
            if (index < 0)
                return diagnose("deadlock: threads wait at barriers that the others never reach");
            run_warp(index);
            if (!diagnosis.empty() || (yielded && draw(2) == 0))
                return;
        }
    }

    /* Gives each lane that can run one turn. An odd stride visits all of them. */
    void run_warp(int index)
    {
        warp = &block->warps[index];
        yielded = false;
        uint32_t left = warp->runnable;
        const int stride = draw(LANES) | 1;
        for (lane = draw(LANES); left && diagnosis.empty(); lane = (lane + stride) % LANES) {
            if (!(left & lane_bit()))
                continue;
            left &= ~lane_bit();
            warp->runnable &= ~lane_bit();
            threadIdx = {static_cast<unsigned>(index * LANES + lane), 0, 0};
            idle_turns_before = idle_turns;
            idle_turns = 0;
            fiber = fibers[block->first_fiber + threadIdx.x].get();
            fiber->resume();
        }
    }

    /* Completes the warp operation at which `member` waits, if all its lanes are there. */
    void finish_meeting(int member)
    {
        const uint32_t lanes = warp->masks[member] & warp->live;
        if ((warp->meeting & lanes) != lanes)
            return;
        for (uint32_t left = lanes; left; left &= left - 1) {
            if (warp->masks[lowest_lane(left)] != warp->masks[member])
                return;
            if (warp->combines[lowest_lane(left)] != warp->combines[member])
                fault("the lanes of one mask are at different warp operations");
        }
        warp->combines[member](warp->records.data(), lanes);
        warp->meeting &= ~lanes;
        warp->release(lanes);
    }

    void finish_barrier()
    {
        if (block->at_barrier.all < block->live)
            return;
        block->last_barrier = block->at_barrier;
        block->at_barrier = {};
        for (Warp &each : block->warps)
            each.release(each.live);
    }

    const Grid &grid;
    Random random{};
    std::vector<int32_t> start_order;
    std::vector<Block> blocks; /* the resident ones */
    std::string diagnosis;
    int64_t polls = 0, idle_turns = 0, idle_turns_before = 0;

    /* Whose turn it is. */
    Block *block = nullptr;
    Warp *warp = nullptr;
    int lane = 0;
    Fiber *fiber = nullptr;
    bool yielded = false;
};

thread_local Launch *running;

void fiber_main()
{
    for (;;)
        running->run_thread();
}

} // namespace

std::string run_grid(const Grid &grid)
{
    Launch launch(grid);
    running = &launch;
    std::string diagnosis = launch.run();
    running = nullptr;
    return diagnosis;
}

void meet_warp(uint32_t mask, void *record, Combine combine)
{
    running->meet_warp(mask, record, combine);
}

Votes meet_block(bool vote)
{
    return running->meet_block(vote);
}

void yield_after_signal()
{
    running->yield();
}

void yield_before_poll()
{
    running->poll();
}

void fault(const char *cause)
{
    running->fault(cause);
}

} // namespace emulator

void emulator_start_counting(void)
{
    emulator::is_counting = true;
    for (auto &total : emulator::totals)
        total = 0;
}

void emulator_count(EmulatorCount kind)
{
    if (emulator::is_counting && (!emulator::running || emulator::running->leads(kind)))
        emulator::totals[kind]++;
}

int64_t emulator_counted(EmulatorCount kind)
{
    return emulator::totals[kind];
}

/* The factorization on CUDA. */
#pragma once

#include "fused/factor.h"
#include "runtime/cuda/replay.h"

extern const PassMethods sds_cuda_factorization;

SDSStatus sds_cuda_factorize(Factor *factor, const FactorJob *job);
SDSStatus sds_cuda_schur(const Factor *factor, const SchurJob *job);

/* Enqueues a pass, whose job is its key: as a graph under graph_max_n, unless it is traced. */
static inline SDSStatus enqueue_pass(const FusedFactor *fused, Replay *replay, ReplayCall call)
{
    _Static_assert(sizeof(FactorJob) <= REPLAY_KEY_BYTES && sizeof(SolveJob) <= REPLAY_KEY_BYTES,
                   "a job fits a key");
    const Executor *on = fused->factor.on;
    const bool replays =
        on->tuning->graph_max_n > 0 && on->n <= on->tuning->graph_max_n && !fused->work->trace;
    return replays ? sds_replay(replay, &call, on->stream)
                   : call.enqueue(call.context, call.key, on->stream);
}

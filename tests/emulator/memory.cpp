/* The emulated device's memory: host memory, in a register that checks each copy against it. */
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "emulator.h"
#include "streams.hpp"

using emulator::report;

namespace
{

constexpr size_t ALIGNMENT = 256, MOST_BYTES = size_t{4} << 30;

struct Register {
    std::mutex mutex;
    std::map<uintptr_t, size_t> live; /* bytes by address */
    int64_t made = 0, failing = 0;
};

Register &allocations()
{
    static Register instance;
    return instance;
}

/* The bytes from `pointer` to the end of its allocation; 0 for host memory. */
size_t device_bytes_at(const void *pointer)
{
    const std::lock_guard lock(allocations().mutex);
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    auto after = allocations().live.upper_bound(address);
    if (after == allocations().live.begin())
        return 0;
    const auto [start, bytes] = *--after;
    return address < start + bytes ? start + bytes - address : 0;
}

bool fits(const void *pointer, size_t bytes, bool on_device)
{
    return on_device ? device_bytes_at(pointer) >= bytes : device_bytes_at(pointer) == 0;
}

bool is_valid_copy(const void *to, const void *from, size_t bytes, cudaMemcpyKind kind)
{
    if (kind == cudaMemcpyDefault)
        return fits(to, bytes, device_bytes_at(to) > 0) &&
               fits(from, bytes, device_bytes_at(from) > 0);
    return fits(to, bytes, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) &&
           fits(from, bytes, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
}

} // namespace

void emulator_fail_allocation(int64_t count)
{
    const std::lock_guard lock(allocations().mutex);
    allocations().failing = allocations().made + count;
}

int64_t emulator_allocations_made(void)
{
    const std::lock_guard lock(allocations().mutex);
    return allocations().made;
}

int64_t emulator_allocations_live(void)
{
    const std::lock_guard lock(allocations().mutex);
    return static_cast<int64_t>(allocations().live.size());
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    if (const cudaError_t error = emulator::refuse_during_capture())
        return error;
    const std::lock_guard lock(allocations().mutex);
    if (++allocations().made == allocations().failing || bytes > MOST_BYTES ||
        posix_memalign(memory, ALIGNMENT, bytes) != 0)
        return report(cudaErrorMemoryAllocation);
    std::memset(*memory, emulator::POISON, bytes);
    allocations().live[reinterpret_cast<uintptr_t>(*memory)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    if (const cudaError_t error = emulator::refuse_during_capture())
        return error;
    const std::lock_guard lock(allocations().mutex);
    if (memory && allocations().live.erase(reinterpret_cast<uintptr_t>(memory)) == 0)
        return report(cudaErrorInvalidValue);
    std::free(memory);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer)
{
    void *address = const_cast<void *>(pointer);
    if (device_bytes_at(pointer) > 0)
        *attributes = {cudaMemoryTypeDevice, 0, address, nullptr};
    else
        *attributes = {cudaMemoryTypeUnregistered, 0, address, address}; /* as under HMM */
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind)
{
    if (const cudaError_t error = emulator::refuse_during_capture())
        return error;
    return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    if (bytes == 0)
        return cudaSuccess;
    if (!is_valid_copy(to, from, bytes, kind))
        return report(cudaErrorInvalidValue);
    return emulator::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream)
{
    if (!fits(memory, bytes, true))
        return report(cudaErrorInvalidValue);
    return emulator::enqueue(stream, [=] { std::memset(memory, value, bytes); });
}

#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <fuzzer/FuzzedDataProvider.h>

#include "protocol/channel/basics.hpp"
#include "protocol/message/body.hpp"

namespace tumble::fuzz {

using Buffer = std::vector<std::uint8_t>;

/// Runs one input. Each fuzzer defines this function.
void run(Bytes);

inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

inline Buffer some_bytes(FuzzedDataProvider& input, std::size_t most) {
    return input.ConsumeBytes<std::uint8_t>(input.ConsumeIntegralInRange<std::size_t>(0, most));
}

inline void require_finite(const BodyState& state) {
    double sum = state.rotation.x + state.rotation.y + state.rotation.z + state.rotation.w;
    for (const Vec3& v : {state.position, state.velocity, state.angular_velocity}) sum += v.x + v.y + v.z;
    require(std::isfinite(sum), "every state is finite");
}

/// Keeps what is written, for the fuzzer to deliver, corrupt or lose.
struct PacketQueue final : Outlet {
    std::size_t write(Bytes bytes) override {
        waiting.emplace_back(bytes.begin(), bytes.end());
        return bytes.size();
    }

    /// Returns any waiting packet, and may leave it to be delivered again. Empty if no packet waits.
    Buffer pick(FuzzedDataProvider& input) {
        if (waiting.empty()) return {};
        const auto at = waiting.begin() + input.ConsumeIntegralInRange<long>(0, std::ssize(waiting) - 1);
        Buffer packet = *at;
        if (!input.ConsumeBool()) waiting.erase(at);
        return packet;
    }

    std::vector<Buffer> waiting;
};

inline void corrupt(Buffer& bytes, FuzzedDataProvider& input) {
    if (bytes.empty()) return;
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1);
    bytes[at] ^= input.ConsumeIntegral<std::uint8_t>();
    if (input.ConsumeBool()) bytes.resize(at + 1);
}

}  // namespace tumble::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    tumble::fuzz::run({data, size});
    return 0;
}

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

/// Each fuzzer defines it.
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

/// Keeps what is written, for the fuzzer to deliver, spoil or lose.
struct Wire final : Outlet {
    std::size_t write(Bytes bytes) override {
        waiting.emplace_back(bytes.begin(), bytes.end());
        return bytes.size();
    }

    /// Any one of those waiting, which may also stay to come again. Empty if none waits.
    Buffer pick(FuzzedDataProvider& input) {
        if (waiting.empty()) return {};
        const auto at = waiting.begin() + input.ConsumeIntegralInRange<long>(0, std::ssize(waiting) - 1);
        Buffer packet = *at;
        if (!input.ConsumeBool()) waiting.erase(at);
        return packet;
    }

    std::vector<Buffer> waiting;
};

inline void spoil(Buffer& bytes, FuzzedDataProvider& input) {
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

#pragma once

#include <limits>

#include "tests/physics/test_scene.hpp"

namespace tumble::physics {

/// The fixture of tests whose answer comes from mechanics, and so is the same at every tick rate.
class AtTickRate : public testing::TestWithParam<int> {
protected:
    static WorldSettings at_rate(WorldSettings settings = {}) {
        settings.tick_rate = GetParam();
        return settings;
    }

    static int ticks(double seconds) { return static_cast<int>(std::lround(seconds * GetParam())); }

    /// Runs the scene, and returns the largest value that `measure` had after any step.
    template <class Measure>
    static double peak(TestScene& scene, double seconds, const Measure& measure) {
        double most = -std::numeric_limits<double>::infinity();
        scene.run(ticks(seconds), [&] { most = std::max<double>(most, measure()); });
        return most;
    }
};

#define RUN_AT_EACH_TICK_RATE(suite) \
    INSTANTIATE_TEST_SUITE_P(Hz, suite, testing::Values(20, 60, 240), testing::PrintToStringParamName())

}  // namespace tumble::physics

#pragma once

#include <cmath>

#include <gmock/gmock.h>

#include "server/sim/simulation.hpp"

namespace tumble::server {

constexpr PlayerId ann{1};
constexpr PlayerId bob{2};

inline BodyDef ball(std::string name, Vec3 position = {}) {
    return {.name = std::move(name), .shape = Sphere{0.5}, .position = position, .mass = 2};
}

class SimulationTest : public testing::Test {
protected:
    /// A floor 10 m down, a ball that is the server's, and no gravity.
    static Scene plain_scene() {
        return {{.gravity = {}}, {{.name = "floor", .shape = Plane{{0, 1, 0}, 10}}, ball("common", {20, 0, 0})}};
    }

    void open(Scene scene, SimulationLimits limits = {}) { sim = Simulation::create(std::move(scene), limits).value(); }
    StepReport step() { return sim->step(workers); }
    std::string run(const Command& command, PlayerId issuer = ann) { return sim->apply(command, issuer).error; }

    BodyId spawn(BodyDef def, PlayerId owner = ann) {
        const CommandResult result = sim->apply(Spawn{std::move(def)}, owner);
        EXPECT_EQ(result.error, "");
        return result.body;
    }

    physics::Workers workers;
    std::unique_ptr<Simulation> sim = Simulation::create(plain_scene()).value();
};

inline double distance(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

}  // namespace tumble::server

// Drops spinning solids on one another, and prints the hash of where they got to.

#include "tumble/physics.hpp"

#include <iostream>

using namespace tumble::physics;

int main() {  // NOLINT(bugprone-exception-escape): a refusal fails the test
    World world = World::create({}).value();
    world.add_body({.shape = make_shape(Plane{}).value()}).value();
    for (int i = 0; i < 30; ++i) {
        const ShapeRef shape =
            make_shape(i % 2 == 0 ? ShapeDef{Box{{0.5F, 0.3F, 0.4F}}} : Cylinder{0.4F, 0.3F}).value();
        // The game's own arithmetic through the engine's inline functions must come out the same too.
        const Quat rotation = normalized(Quat{0.1F * static_cast<float>(i), 0.3F, 0.7F, 1});
        const Vec3 spin = rotate(rotation, Vec3{1, 2, 3});
        world
            .add_body({.shape = shape, .position = {0, 1 + 1.5 * i, 0}, .rotation = rotation, .angular_velocity = spin})
            .value();
    }
    for (int i = 0; i < 240; ++i) world.step();
    std::cout << world.hash() << '\n';
}

#pragma once

#include <vector>

#include "protocol/message/command.hpp"

namespace tumble {

/// Every command and every shape, with each field both at its default and away from it.
inline std::vector<Command> sample_commands() {
    const BodyDef full{.name = "cr\u00E8me \"br\u00FBl\u00E9e\"\\\n",
                       .shape = Capsule{{0, -1, 0}, {0, 1, 0}, 0.25},
                       .motion = Motion::Kinematic,
                       .position = {1e5 + 1e-3, 0.1, -1.0 / 3},
                       .rotation = {0.5, 0.5, 0.5, 0.5},
                       .velocity = {4, 5, 6},
                       .angular_velocity = {7, 8, 9},
                       .mass = 0,
                       .density = 2,
                       .friction = 0,
                       .restitution = 1.5,
                       .linear_damping = 0.1,
                       .angular_damping = 0.2,
                       .gravity_scale = 0,
                       .trigger = true,
                       .layer = 0x8000'0000,
                       .mask = 0,
                       .bullet = true,
                       .character = Character{0.2, 0.5, 100, 60},
                       .tag = "hero",
                       .data = R"({"health":3})"};
    const BodyId id{0xFFFF'FFFF'0000'0007};
    return {Spawn{full},
            Spawn{{.shape = Plane{}}},
            Spawn{{.shape = Plane{{0, 0, 0}, -2}}},
            Spawn{{.shape = Sphere{0.5}, .motion = Motion::Dynamic}},
            Spawn{{.shape = Box{{1, 2, 3}}}},
            Spawn{{.shape = Aabb{{1, 2, 3}}, .character = Character{}}},
            Spawn{{.shape = Cylinder{1, 2}}},
            Spawn{{.shape = Hull{{{0, 0, 0}, {1, 0, 0}, {0, 0.1F, 0}, {0, 0, -1}}}}},
            Spawn{{.shape = Compound{{{Sphere{1}, {1, 0, 0}},
                                      {Compound{{CompoundChild{Box{{1, 1, 1}}}}}, {}, {0, 1, 0, 0}}}}}},
            Spawn{{.shape = Mesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {Triangle{0, 1, 2}}}}},
            Spawn{{.shape = HeightField{{{0, 1, 2}, {3, 4, 5.5}}, 2}}},
            RayCast{{}, {1, 2, 3}},
            RayCast{{1, 2, 3}, {}, true, 6, true, id},
            ShapeCast{Sphere{1}, {}, {1, 0, 0}, {0, 1, 0, 0}, 0, true, "ball"},
            Overlap{Box{{1, 2, 3}}, {4, 5, 6}},
            AddJoint{{.a = id, .type = FixedJoint{}}},
            AddJoint{{"hip", "leg", "body", BallJoint{{0, 1, 0}, Vec3{0, -1, 0}, 0.5, Range{-1, 1}}, 0}},
            AddJoint{{.a = "door", .b = id, .type = HingeJoint{{}, {0, 1, 0}, Range{}, Motor{2, 100}}}},
            AddJoint{{.a = "lift", .type = SliderJoint{{}, {0, 1, 0}}}},
            AddJoint{{.a = "bob", .type = DistanceJoint{{}, {0, 1, 0}, Range{0, 2}, JointSpring{10, 1, 0}}}},
            RemoveJoint{"hip"},
            SetMotor{JointId{7}, -1, 5},
            Move{"hero", {1, 0, 0}, 4},
            AddField{Attractor{{}, 10}},
            AddField{Spring{"bob", {0, 1, 0}, 4, 1}},
            AddField{Drag{0.5}},
            SetTag{id, "red"},
            SetData{"ball"},
            SetValue{"score", "2"},
            Despawn{id},
            Despawn{"ball"},
            Force{id, {}},
            Force{"ball", {1, 2, 3}, Vec3{}, 0},
            Torque{id, {0, 1e-300, 0}, 60},
            Impulse{"ball", {1, 0, 0}},
            Impulse{id, {1, 0, 0}, Vec3{0, 1, 0}},
            Set{id},
            Set{"ball", Vec3{}, Quat{}, Vec3{1, 2, 3}, Vec3{4, 5, 6}}};
}

}  // namespace tumble

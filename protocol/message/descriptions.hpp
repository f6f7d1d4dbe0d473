#pragma once

#include "tumble/protocol/message/command.hpp"
#include "tumble/protocol/message/event.hpp"
#include "tumble/protocol/message/reflect.hpp"
#include "tumble/protocol/message/world_settings.hpp"

// Each message's fields, for JSON and FlatBuffers alike. A test holds them equal to the .fbs files.
// clang-format off
namespace tumble::reflect {

template <> inline constexpr auto description<Plane> = record("plane",
    field("normal", &Plane::normal),
    field("d", &Plane::d));

template <> inline constexpr auto description<Sphere> = record("sphere",
    required("radius", &Sphere::radius));

template <> inline constexpr auto description<Box> = record("box",
    required("half_extents", &Box::half_extents));

template <> inline constexpr auto description<Capsule> = record("capsule",
    required("start", &Capsule::start),
    required("end", &Capsule::end),
    required("radius", &Capsule::radius));

template <> inline constexpr auto description<Motion> = choices("dynamic", "static", "kinematic");

template <> inline constexpr auto description<BodyDef> = record("body_def",
    field("name", &BodyDef::name),
    required("shape", &BodyDef::shape),
    field("motion", &BodyDef::motion),
    field("position", &BodyDef::position),
    field("rotation", &BodyDef::rotation),
    field("velocity", &BodyDef::velocity),
    field("angular_velocity", &BodyDef::angular_velocity),
    field("mass", &BodyDef::mass),
    field("density", &BodyDef::density),
    field("friction", &BodyDef::friction),
    field("restitution", &BodyDef::restitution),
    field("linear_damping", &BodyDef::linear_damping),
    field("angular_damping", &BodyDef::angular_damping),
    field("gravity_scale", &BodyDef::gravity_scale),
    field("trigger", &BodyDef::trigger),
    field("layer", &BodyDef::layer),
    field("mask", &BodyDef::mask),
    field("bullet", &BodyDef::bullet));

template <> inline constexpr auto description<BodyInfo> = record("body_info",
    field("id", &BodyInfo::id),
    field("name", &BodyInfo::name),
    required("shape", &BodyInfo::shape),
    field("motion", &BodyInfo::motion),
    field("owner", &BodyInfo::owner),
    field("mass", &BodyInfo::mass),
    field("trigger", &BodyInfo::trigger));

template <> inline constexpr auto description<Spawn> = record("spawn",
    required("body", &Spawn::body));

template <> inline constexpr auto description<Despawn> = record("despawn",
    required("body", &Despawn::body));

template <> inline constexpr auto description<Force> = record("force",
    required("body", &Force::body),
    required("force", &Force::force),
    field("point", &Force::point),
    field("ticks", &Force::ticks));

template <> inline constexpr auto description<Torque> = record("torque",
    required("body", &Torque::body),
    required("torque", &Torque::torque),
    field("ticks", &Torque::ticks));

template <> inline constexpr auto description<Impulse> = record("impulse",
    required("body", &Impulse::body),
    required("impulse", &Impulse::impulse),
    field("point", &Impulse::point));

template <> inline constexpr auto description<Set> = record("set",
    required("body", &Set::body),
    field("position", &Set::position),
    field("rotation", &Set::rotation),
    field("velocity", &Set::velocity),
    field("angular_velocity", &Set::angular_velocity));

template <> inline constexpr auto description<CommandResult> = record("command_result",
    field("tick", &CommandResult::tick),
    field("error", &CommandResult::error),
    field("body", &CommandResult::body));

template <> inline constexpr auto description<EventKind> =
    choices("contact_begin", "contact_end", "trigger_enter", "trigger_exit");

template <> inline constexpr auto description<Event> = record("event",
    field("tick", &Event::tick),
    field("kind", &Event::kind),
    field("a", &Event::a),
    field("b", &Event::b),
    field("point", &Event::point),
    field("normal", &Event::normal),
    field("speed", &Event::speed),
    field("impulse", &Event::impulse));

template <> inline constexpr auto description<WorldSettings> = record("world_settings",
    field("tick_rate", &WorldSettings::tick_rate),
    field("gravity", &WorldSettings::gravity),
    field("sleep", &WorldSettings::sleep),
    field("bounce_threshold", &WorldSettings::bounce_threshold),
    field("max_speed", &WorldSettings::max_speed),
    field("keep_bodies", &WorldSettings::keep_bodies));

}  // namespace tumble::reflect
// clang-format on

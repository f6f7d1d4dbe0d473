// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "protocol/session/descriptions.hpp"
#include "server/storage/stored.hpp"

// The field lists, in the order of the schemas.
namespace tumble::reflect {

// clang-format off

template <> inline constexpr auto description<server::StoredVehicle> = record("stored_vehicle",
    field("state", &server::StoredVehicle::state),
    field("throttle", &server::StoredVehicle::throttle),
    field("steer", &server::StoredVehicle::steer),
    field("brake", &server::StoredVehicle::brake),
    field("handbrake", &server::StoredVehicle::handbrake));

template <> inline constexpr auto description<server::StoredBody> = record("stored_body",
    required("info", &server::StoredBody::info),
    field("shape", &server::StoredBody::shape),
    field("center", &server::StoredBody::center),
    field("rotation", &server::StoredBody::rotation),
    field("velocity", &server::StoredBody::velocity),
    field("angular_velocity", &server::StoredBody::angular_velocity),
    field("walk", &server::StoredBody::walk),
    field("jump", &server::StoredBody::jump),
    field("drift", &server::StoredBody::drift),
    field("left_behind", &server::StoredBody::left_behind),
    field("stride", &server::StoredBody::stride),
    field("vehicle", &server::StoredBody::vehicle));

template <> inline constexpr auto description<server::StoredPush> = record("stored_push",
    field("body", &server::StoredPush::body),
    field("force", &server::StoredPush::force),
    field("torque", &server::StoredPush::torque),
    field("point", &server::StoredPush::point),
    field("ticks", &server::StoredPush::ticks));

template <> inline constexpr auto description<server::StoredMoveTo> = record("stored_move_to",
    field("body", &server::StoredMoveTo::body),
    field("position", &server::StoredMoveTo::position),
    field("rotation", &server::StoredMoveTo::rotation),
    field("ticks", &server::StoredMoveTo::ticks));

template <> inline constexpr auto description<server::FieldCount> = record("field_count",
    field("body", &server::FieldCount::body),
    field("count", &server::FieldCount::count));

template <> inline constexpr auto description<server::StoredFile> = record("stored_file",
    required("info", &server::StoredFile::info),
    field("path", &server::StoredFile::path));

template <> inline constexpr auto description<server::StoredScene> = record("stored_scene",
    field("bodies", &server::StoredScene::bodies),
    field("joints", &server::StoredScene::joints),
    field("fields", &server::StoredScene::fields),
    field("commands", &server::StoredScene::commands),
    field("shapes", &server::StoredScene::shapes),
    field("commands_run", &server::StoredScene::commands_run),
    field("start", &server::StoredScene::start),
    field("prefabs", &server::StoredScene::prefabs),
    field("instances", &server::StoredScene::instances),
    field("markers", &server::StoredScene::markers),
    field("files", &server::StoredScene::files),
    field("params", &server::StoredScene::params),
    field("seed", &server::StoredScene::seed),
    field("file", &server::StoredScene::file),
    field("digest", &server::StoredScene::digest),
    field("own_params", &server::StoredScene::own_params));

template <> inline constexpr auto description<server::StoredScript> = record("stored_script",
    field("name", &server::StoredScript::name),
    field("source", &server::StoredScript::source),
    field("file", &server::StoredScript::file),
    field("modules", &server::StoredScript::modules));

template <> inline constexpr auto description<server::ReturningPlayer> = record("regular",
    field("player", &server::ReturningPlayer::player),
    field("identity", &server::ReturningPlayer::identity),
    field("client_id", &server::ReturningPlayer::client_id),
    field("user_data", &server::ReturningPlayer::user_data),
    field("resume_ids", &server::ReturningPlayer::resume_ids));
static_assert(std::is_same_v<decltype(server::ReturningPlayer::player), PlayerId>);
static_assert(std::is_same_v<decltype(server::ReturningPlayer::identity), std::string>);
static_assert(std::is_same_v<decltype(server::ReturningPlayer::client_id), std::uint64_t>);
static_assert(std::is_same_v<decltype(server::ReturningPlayer::user_data), std::vector<std::uint8_t>>);
static_assert(std::is_same_v<decltype(server::ReturningPlayer::resume_ids), std::vector<std::uint64_t>>);

template <> inline constexpr auto description<server::StoredWorld> = record("stored_world",
    field("name", &server::StoredWorld::name),
    field("tick", &server::StoredWorld::tick),
    field("settings", &server::StoredWorld::settings),
    field("lasting", &server::StoredWorld::lasting),
    field("paused", &server::StoredWorld::paused),
    field("creator", &server::StoredWorld::creator),
    field("players", &server::StoredWorld::players),
    field("script", &server::StoredWorld::script),
    field("rules", &server::StoredWorld::rules),
    field("values", &server::StoredWorld::values),
    field("shapes", &server::StoredWorld::shapes),
    field("bodies", &server::StoredWorld::bodies),
    field("joints", &server::StoredWorld::joints),
    field("births", &server::StoredWorld::births),
    field("vacant_bodies", &server::StoredWorld::vacant_bodies),
    field("vacant_joints", &server::StoredWorld::vacant_joints),
    field("pushes", &server::StoredWorld::pushes),
    field("fields", &server::StoredWorld::fields),
    field("drag", &server::StoredWorld::drag),
    field("player_fields", &server::StoredWorld::player_fields),
    field("touches", &server::StoredWorld::touches),
    field("in_triggers", &server::StoredWorld::in_triggers),
    field("scene", &server::StoredWorld::scene),
    field("engine", &server::StoredWorld::engine),
    field("hash", &server::StoredWorld::hash),
    field("cache", &server::StoredWorld::cache),
    field("creator_account", &server::StoredWorld::creator_account),
    field("creator_address", &server::StoredWorld::creator_address),
    field("moves", &server::StoredWorld::moves),
    field("control", &server::StoredWorld::control),
    field("memories", &server::StoredWorld::memories));

template <> inline constexpr auto description<server::RecordedRequest::Kind> =
    choices("command", "leave", "reset", "cut_off");

template <> inline constexpr auto description<server::RecordedRequest> = record("deed",
    field("kind", &server::RecordedRequest::kind),
    field("player", &server::RecordedRequest::player),
    field("action", &server::RecordedRequest::command),
    field("pass", &server::RecordedRequest::pass));
static_assert(std::is_same_v<decltype(server::RecordedRequest::kind), server::RecordedRequest::Kind>);
static_assert(std::is_same_v<decltype(server::RecordedRequest::player), PlayerId>);
static_assert(std::is_same_v<decltype(server::RecordedRequest::command), Command>);
static_assert(std::is_same_v<decltype(server::RecordedRequest::pass), std::uint32_t>);

template <> inline constexpr auto description<server::TickRecord> = record("tick_record",
    field("deeds", &server::TickRecord::requests),
    field("hash", &server::TickRecord::hash));
static_assert(std::is_same_v<decltype(server::TickRecord::requests), std::vector<server::RecordedRequest>>);
static_assert(std::is_same_v<decltype(server::TickRecord::hash), std::optional<std::uint64_t>>);

template <> inline constexpr auto description<server::UsedToken> = record("used_token",
    field("mac", &server::UsedToken::mac),
    field("expires", &server::UsedToken::expires));
static_assert(std::is_same_v<decltype(server::UsedToken::mac), std::vector<std::uint8_t>>);
static_assert(std::is_same_v<decltype(server::UsedToken::expires), std::uint64_t>);

template <> inline constexpr auto description<server::Ledger> = record("ledger",
    field("last_player", &server::Ledger::last_player),
    field("tokens", &server::Ledger::tokens));
static_assert(std::is_same_v<decltype(server::Ledger::last_player), PlayerId>);
static_assert(std::is_same_v<decltype(server::Ledger::tokens), std::vector<server::UsedToken>>);

// clang-format on

}  // namespace tumble::reflect

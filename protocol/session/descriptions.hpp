// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include "protocol/message/descriptions.hpp"
#include "protocol/session/messages.hpp"

// The field lists, in the order of the schemas.
namespace tumble::reflect {

// clang-format off

template <> inline constexpr auto description<ClientInfo> = record("client_info",
    field("player", &ClientInfo::player),
    field("name", &ClientInfo::name),
    field("role", &ClientInfo::role),
    field("address", &ClientInfo::address),
    field("world", &ClientInfo::world));

template <> inline constexpr auto description<ClientList> = record("client_list",
    field("clients", &ClientList::clients));

template <> inline constexpr auto description<WorldAction> =
    choices("pause", "resume", "step", "reset", "delete", "seek", "reload");

template <> inline constexpr auto description<ControlWorld> = record("control_world",
    field("name", &ControlWorld::name),
    field("action", &ControlWorld::action),
    field("ticks", &ControlWorld::ticks),
    field("tick", &ControlWorld::tick));

template <> inline constexpr auto description<Goodbye> = record("goodbye",
    field("reason", &Goodbye::reason),
    field("detail", &Goodbye::detail));

template <> inline constexpr auto description<TickSpan> = record("tick_span",
    field("first", &TickSpan::first),
    field("last", &TickSpan::last));

template <> inline constexpr auto description<Placement> = record("placement",
    field("position", &Placement::position),
    field("rotation", &Placement::rotation),
    field("scale", &Placement::scale));

template <> inline constexpr auto description<FileInfo> = record("file_info",
    field("name", &FileInfo::name),
    field("hash", &FileInfo::hash),
    field("size", &FileInfo::size),
    field("body_nodes", &FileInfo::body_nodes),
    field("placements", &FileInfo::placements));

template <> inline constexpr auto description<Permissions> = record("permissions",
    field("spawn", &Permissions::spawn),
    field("spawn_character", &Permissions::spawn_character),
    field("spawn_fixed", &Permissions::spawn_fixed),
    field("push", &Permissions::push),
    field("despawn", &Permissions::despawn));

template <> inline constexpr auto description<WorldInfo> = record("world_info",
    field("name", &WorldInfo::name),
    field("settings", &WorldInfo::settings),
    field("tick", &WorldInfo::tick),
    field("bodies", &WorldInfo::bodies),
    field("players", &WorldInfo::players),
    field("snapshot_rate", &WorldInfo::snapshot_rate),
    field("paused", &WorldInfo::paused),
    field("speed", &WorldInfo::speed),
    field("recording", &WorldInfo::recording),
    field("files", &WorldInfo::files),
    field("permissions", &WorldInfo::permissions));

template <> inline constexpr auto description<WorldStatus> = record("world_status",
    field("tick", &WorldStatus::tick),
    field("paused", &WorldStatus::paused),
    field("speed", &WorldStatus::speed),
    field("deleted", &WorldStatus::deleted),
    field("replaced", &WorldStatus::replaced),
    field("moved_to", &WorldStatus::moved_to));

template <> inline constexpr auto description<WorldList> = record("world_list",
    field("worlds", &WorldList::worlds),
    field("scenes", &WorldList::scenes),
    field("games", &WorldList::games),
    field("missing", &WorldList::missing),
    field("may_create", &WorldList::may_create));

template <> inline constexpr auto description<View> = record("view",
    field("radius", &View::radius),
    field("center", &View::center),
    field("body", &View::body));

template <> inline constexpr auto description<EventFilter> = record("event_filter",
    field("kinds", &EventFilter::kinds),
    field("min_impulse", &EventFilter::min_impulse),
    field("everywhere", &EventFilter::everywhere));

template <> inline constexpr auto description<JoinWorld> = record("join_world",
    field("name", &JoinWorld::name),
    field("events", &JoinWorld::events),
    field("packed", &JoinWorld::packed),
    field("velocities", &JoinWorld::velocities),
    field("budget", &JoinWorld::budget),
    field("view", &JoinWorld::view),
    field("filter", &JoinWorld::filter),
    field("predict", &JoinWorld::predict),
    field("observe", &JoinWorld::observe),
    field("debug_lines", &JoinWorld::debug_lines),
    field("wheels", &JoinWorld::wheels));

template <> inline constexpr auto description<DebugLine> = record("debug_line",
    required("from", &DebugLine::from),
    required("to", &DebugLine::to),
    field("color", &DebugLine::color),
    field("seconds", &DebugLine::seconds));

template <> inline constexpr auto description<DebugLines> = record("debug_lines",
    field("tick", &DebugLines::tick),
    field("lines", &DebugLines::lines));

template <> inline constexpr auto description<Statistics> = record("statistics",
    field("uptime", &Statistics::uptime),
    field("clients", &Statistics::clients),
    field("worlds", &Statistics::worlds),
    field("bodies", &Statistics::bodies),
    field("ticks", &Statistics::ticks),
    field("late_ticks", &Statistics::late_ticks),
    field("tick_times", &Statistics::tick_times),
    field("events_sent", &Statistics::events_sent),
    field("cpu_time", &Statistics::cpu_time),
    field("step_time", &Statistics::step_time),
    field("skipped_ticks", &Statistics::skipped_ticks));

template <> inline constexpr auto description<InputReport> = record("input_report",
    field("received", &InputReport::received),
    field("depth", &InputReport::depth),
    field("applied", &InputReport::applied),
    field("body", &InputReport::body),
    field("states", &InputReport::states),
    field("refusal", &InputReport::refusal));

template <> inline constexpr auto description<ListClients> = record("list_clients");

template <> inline constexpr auto description<Kick> = record("kick",
    field("player", &Kick::player),
    field("reason", &Kick::reason));

template <> inline constexpr auto description<RunCommand> = record("command",
    required("action", &RunCommand::action));

template <> inline constexpr auto description<JointEnd> = record("joint_end",
    field("anchor", &JointEnd::anchor),
    field("frame", &JointEnd::frame));

template <> inline constexpr auto description<Freedom> = record("freedom",
    field("low", &Freedom::low),
    field("high", &Freedom::high),
    field("speed", &Freedom::speed),
    field("max_force", &Freedom::max_force),
    field("stiffness", &Freedom::stiffness),
    field("damping", &Freedom::damping),
    field("rest", &Freedom::rest),
    field("value", &Freedom::value),
    field("servo", &Freedom::servo),
    field("locked", &Freedom::locked));

template <> inline constexpr auto description<StoredJoint> = record("stored_joint",
    required("info", &StoredJoint::info),
    field("a", &StoredJoint::a),
    field("b", &StoredJoint::b),
    field("break_force", &StoredJoint::break_force),
    field("first", &StoredJoint::first),
    field("second", &StoredJoint::second),
    field("break_torque", &StoredJoint::break_torque),
    field("collide", &StoredJoint::collide),
    field("axes", &StoredJoint::axes),
    field("ball_motor", &StoredJoint::ball_motor));

template <> inline constexpr auto description<TimedCommand> = record("timed_command",
    field("tick", &TimedCommand::tick),
    required("action", &TimedCommand::action));

template <> inline constexpr auto description<ScriptFile> = record("script_file",
    field("name", &ScriptFile::name),
    field("source", &ScriptFile::source));

template <> inline constexpr auto description<InputSettings> = record("input_settings",
    field("max_speed", &InputSettings::max_speed),
    field("max_force", &InputSettings::max_force),
    field("control", &InputSettings::control),
    field("native_control", &InputSettings::native_control));

template <> inline constexpr auto description<PredictionUpdate> = record("prediction_update",
    field("input_settings", &PredictionUpdate::input_settings),
    field("fields_changed", &PredictionUpdate::fields_changed),
    field("fields", &PredictionUpdate::fields),
    field("joints", &PredictionUpdate::joints),
    field("planned", &PredictionUpdate::planned));

template <> inline constexpr auto description<DriverInput> = record("driver_input",
    field("body", &DriverInput::body),
    field("move", &DriverInput::move),
    field("aim", &DriverInput::aim),
    field("held", &DriverInput::held),
    field("axes", &DriverInput::axes));

template <> inline constexpr auto description<ExactBody> = record("exact_body",
    field("body", &ExactBody::body),
    field("state", &ExactBody::state));

template <> inline constexpr auto description<ExactJoint> = record("exact_joint",
    field("joint", &ExactJoint::joint),
    field("state", &ExactJoint::state));

template <> inline constexpr auto description<DriverReport> = record("driver_report",
    field("memory_keys", &DriverReport::memory_keys),
    field("memory_values", &DriverReport::memory_values),
    field("memory_kinds", &DriverReport::memory_kinds),
    field("steered", &DriverReport::steered),
    field("events_sent", &DriverReport::events_sent),
    field("bodies", &DriverReport::bodies),
    field("joints", &DriverReport::joints),
    field("drivers", &DriverReport::drivers));

template <> inline constexpr auto description<Hello> = record("hello",
    field("version", &Hello::version),
    field("name", &Hello::name),
    field("token", &Hello::token),
    field("admin_secret", &Hello::admin_secret),
    field("resumable", &Hello::resumable),
    field("received", &Hello::received),
    field("identity", &Hello::identity),
    field("new_session", &Hello::new_session));

template <> inline constexpr auto description<Welcome> = record("welcome",
    field("version", &Welcome::version),
    field("player", &Welcome::player),
    field("timeout", &Welcome::timeout),
    field("role", &Welcome::role),
    field("grace", &Welcome::grace));

template <> inline constexpr auto description<ResumeToken> = record("resume_token",
    field("token", &ResumeToken::token));

template <> inline constexpr auto description<Received> = record("received",
    field("bytes", &Received::bytes));

template <> inline constexpr auto description<Ping> = record("ping",
    field("stamp", &Ping::stamp));

template <> inline constexpr auto description<Pong> = record("pong",
    field("stamp", &Pong::stamp),
    field("echo", &Pong::echo));

template <> inline constexpr auto description<CreateWorld> = record("create_world",
    field("name", &CreateWorld::name),
    field("settings", &CreateWorld::settings),
    field("scene", &CreateWorld::scene),
    field("params", &CreateWorld::params),
    field("seed", &CreateWorld::seed));

template <> inline constexpr auto description<ListWorlds> = record("list_worlds");

template <> inline constexpr auto description<Joined> = record("joined",
    field("world", &Joined::world),
    field("in_view", &Joined::in_view),
    field("packed", &Joined::packed),
    field("velocities", &Joined::velocities),
    field("fall", &Joined::fall),
    field("values", &Joined::values),
    field("water", &Joined::water),
    field("engine", &Joined::engine));

template <> inline constexpr auto description<LeaveWorld> = record("leave_world");

template <> inline constexpr auto description<ShapeFile> = record("shape_file",
    required("shape", &ShapeFile::shape));

template <> inline constexpr auto description<ShapePiece> = record("shape_piece",
    field("id", &ShapePiece::id),
    field("size", &ShapePiece::size),
    field("bytes", &ShapePiece::bytes));

template <> inline constexpr auto description<BodyEdit> = record("body_edit",
    required("info", &BodyEdit::info),
    field("shape_id", &BodyEdit::shape_id),
    field("states", &BodyEdit::states));

template <> inline constexpr auto description<Changes> = record("changes",
    field("tick", &Changes::tick),
    field("spawned", &Changes::spawned),
    field("states", &Changes::states),
    field("events", &Changes::events),
    field("despawned", &Changes::despawned),
    field("released", &Changes::released),
    field("joints_added", &Changes::joints_added),
    field("joints_removed", &Changes::joints_removed),
    field("left", &Changes::left),
    field("shapes", &Changes::shapes),
    field("shape_ids", &Changes::shape_ids),
    field("packed", &Changes::packed),
    field("skipped_contacts", &Changes::skipped_contacts),
    field("labels", &Changes::labels),
    field("values", &Changes::values),
    field("edited", &Changes::edited),
    field("details", &Changes::details),
    field("water_changed", &Changes::water_changed),
    field("water", &Changes::water),
    field("control_events", &Changes::control_events));

template <> inline constexpr auto description<InputFrame> = record("input_frame",
    field("tick", &InputFrame::tick),
    field("move", &InputFrame::move),
    field("aim", &InputFrame::aim),
    field("held", &InputFrame::held),
    field("pressed", &InputFrame::pressed),
    field("jump", &InputFrame::jump),
    field("lag", &InputFrame::lag),
    field("axes", &InputFrame::axes));

template <> inline constexpr auto description<Inputs> = record("inputs",
    field("join", &Inputs::join),
    field("body", &Inputs::body),
    field("frames", &Inputs::frames));

template <> inline constexpr auto description<GetStatistics> = record("get_statistics");

template <> inline constexpr auto description<Snapshot> = record("snapshot",
    field("tick", &Snapshot::tick),
    field("join", &Snapshot::join),
    field("parts", &Snapshot::parts),
    field("states", &Snapshot::states),
    field("roster", &Snapshot::roster),
    field("checksum", &Snapshot::checksum),
    field("packed", &Snapshot::packed),
    field("packed_sum", &Snapshot::packed_sum),
    field("input", &Snapshot::input),
    field("teleports", &Snapshot::teleports),
    field("input_teleported", &Snapshot::input_teleported),
    field("details", &Snapshot::details),
    field("driver", &Snapshot::driver));

template <> inline constexpr auto description<Message> = record("message",
    field("request", &Message::request),
    required("payload", &Message::payload));

// clang-format on

}  // namespace tumble::reflect

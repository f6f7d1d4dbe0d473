#include "server/replication/prediction_sender.hpp"

#include <algorithm>

#include "protocol/session/codec.hpp"
#include "protocol/session/driver_report.hpp"
#include "protocol/session/input_frames.hpp"
#include "server/sim/convert.hpp"

namespace tumble::server {
namespace {

using physics::Corrections;

/// The time between reviews of the joints and the springs that a client needs.
constexpr Duration review_interval = std::chrono::milliseconds(100);

/// Joints are sent if the driven body could come within `joint_margin` metres of them in `joint_seconds`.
constexpr double joint_margin = 8, joint_seconds = 1;
constexpr std::size_t max_jointed_bodies = 128;
/// In one review. Motors that change at every tick would otherwise fill the link.
constexpr std::size_t max_new_joints = 32, max_resent_joints = 4;

/// How far ahead the scene's moves are sent, s. It covers the client's lead and a few lost datagrams.
constexpr double planning_seconds = 1.5;
/// The same for moves that are only expected, which cannot be taken back if the rules do otherwise.
constexpr double forecast_seconds = 1;

/// Exact states go to the driven body, what it is joined to or stands on, and a few bodies that it is about to meet.
constexpr std::size_t max_exact_jointed = 8, max_exact_neighbours = 3;
constexpr double neighbour_margin = 0.5, neighbour_seconds = 0.3;

constexpr std::size_t max_drivers = 6;
constexpr double driver_radius = 40;

float margin_around(const Simulation& sim, BodyId body, double margin, double seconds) {
    return static_cast<float>(margin + seconds * length(to_dvec3(sim.state(body).velocity)));
}

StoredJoint definition_of(const Simulation& sim, JointId id) {
    const JointInfo& info = sim.info(id);
    StoredJoint joint = from_physics(Corrections::save(sim.engine(), to_physics(id)),
                                     {.id = id, .kind = info.kind, .a = info.a, .b = info.b});
    // An angle is counted on from its last value, and one from the middle of its range finds the right turn.
    const auto centre = [](Freedom& f) { f.value = f.low && f.high ? (*f.low + *f.high) / 2 : f.servo ? f.rest : 0; };
    centre(joint.first), centre(joint.second);
    std::ranges::for_each(joint.axes, centre);
    return joint;
}

DriverInput describe_driver(const PlayerInput& driver, bool controlled) {
    const InputFrame frame = held_frame_of(driver.input);
    if (!controlled) return {driver.body, frame.move};
    return {driver.body, frame.move, frame.aim, frame.held, frame.axes};
}

}  // namespace

void PredictionSender::send_update(const PredictionSource& source, BodyId driven, Time now) {
    PredictionUpdate update;
    if (terms_ != source.terms()) update.input_settings = *(terms_ = source.terms());
    const Simulation& sim = source.sim();
    const auto is_unsent = [&](JointId joint) { return !sent_joints_.contains(joint) && sees(sim.info(joint)); };
    const bool review = now >= next_review_ || (sees(driven) && std::ranges::any_of(sim.joints_on(driven), is_unsent));
    if (review) next_review_ = now + review_interval;
    if (review || fields_ != source.fields()) add_fields(source, update);
    if (review && sees(driven) && !frame_.joints().all().empty()) add_joints(sim, driven, update);
    if (review) add_planned(sim, update), add_forecasts(source, update);
    if (update.input_settings || update.fields_changed || !update.joints.empty() || !update.planned.empty())
        out_.send(encode({0, std::move(update)}));
}

void PredictionSender::add_fields(const PredictionSource& source, PredictionUpdate& update) {
    fields_ = source.fields();
    std::vector<AddField> wanted;
    for (const Field& field : *fields_) {
        const auto* spring = std::get_if<Spring>(&field);
        if (spring == nullptr || sees(std::get<BodyId>(spring->body))) wanted.push_back({field});
    }
    update.fields_changed = wanted != sent_fields_;
    if (update.fields_changed) update.fields = sent_fields_ = std::move(wanted);
}

std::vector<JointId> PredictionSender::follow_joints(const Simulation& sim, std::vector<BodyId>& bodies,
                                                     std::size_t most) const {
    std::vector<JointId> joints;
    for (std::size_t next = 0; next < bodies.size(); ++next) {
        if (sim.info(bodies[next]).motion == Motion::Static) continue;
        for (const JointId id : sim.joints_on(bodies[next])) {
            const JointInfo& joint = sim.info(id);
            if (!sees(joint) || std::ranges::count(joints, id) > 0) continue;
            const BodyId other = joint.a == bodies[next] ? joint.b : joint.a;
            const bool is_new = other != BodyId::None && std::ranges::count(bodies, other) == 0;
            if ((is_new && bodies.size() >= most) || joints.size() >= 2 * most) return joints;
            if (is_new) bodies.push_back(other);
            joints.push_back(id);
        }
    }
    return joints;
}

void PredictionSender::add_joints(const Simulation& sim, BodyId driven, PredictionUpdate& update) {
    // The client drops a joint that is hidden from it, and must be sent it again if it comes back.
    std::erase_if(sent_joints_, [&](const auto& entry) {
        const JointInfo* joint = sim.find_joint(entry.first);
        return joint == nullptr || !sees(*joint);
    });
    std::vector<BodyId> bodies{driven};
    follow_joints(sim, bodies, max_jointed_bodies);
    const float margin = margin_around(sim, driven, joint_margin, joint_seconds);
    for (const physics::BodyId near : Corrections::neighbours(sim.engine(), to_physics(driven), margin)) {
        const BodyId body = from_physics(near);
        if (bodies.size() >= max_jointed_bodies / 2) break;
        if (sees(body) && !sim.joints_on(body).empty() && std::ranges::count(bodies, body) == 0) bodies.push_back(body);
    }

    std::vector<StoredJoint> changed;
    for (const JointId id : follow_joints(sim, bodies, max_jointed_bodies)) {
        StoredJoint joint = definition_of(sim, id);
        if (const auto sent = sent_joints_.find(id); sent == sent_joints_.end()) {
            if (update.joints.size() < max_new_joints) update.joints.push_back(std::move(joint));
        } else if (sent->second != joint) {
            changed.push_back(std::move(joint));
        }
    }
    for (std::size_t i = 0; i < std::min(changed.size(), max_resent_joints); ++i)
        update.joints.push_back(changed[first_resent_++ % changed.size()]);
    for (const StoredJoint& joint : update.joints) sent_joints_[joint.info.id] = joint;
}

void PredictionSender::add_planned(const Simulation& sim, PredictionUpdate& update) {
    if (std::exchange(scene_start_, sim.scene_start()) != sim.scene_start()) planned_until_ = 0;
    const Tick first = std::max(planned_until_, sim.tick());
    planned_until_ = sim.tick() + static_cast<Tick>(planning_seconds * sim.settings().tick_rate);
    for (const auto& [tick, command] : sim.commands_between(first, planned_until_)) {
        if (const std::optional<PlatformMove> move = sim.platform_move_of(*command)) {
            if (sees(move->body)) update.planned.push_back({tick, move->command()});
        } else if (const auto* motor = std::get_if<SetMotor>(command)) {
            const JointInfo* joint = sim.find_joint(motor->joint);
            if (joint == nullptr || !sees(*joint)) continue;
            update.planned.push_back({tick, *motor});
            std::get<SetMotor>(update.planned.back().action).joint = joint->id;
        }
    }
}

void PredictionSender::add_forecasts(const PredictionSource& source, PredictionUpdate& update) {
    const Tick now = source.sim().tick();
    const Tick end = now + static_cast<Tick>(forecast_seconds * source.sim().settings().tick_rate);
    std::erase_if(forecast_until_, [&](const auto& entry) { return entry.second < now; });
    source.cycles().for_each_cyclic([&](BodyId body) {
        if (!sees(body)) return;
        const Tick first = std::max(std::exchange(forecast_until_[body], end), now);
        for (const auto& [tick, move] : source.cycles().forecast(body, now, first, end))
            update.planned.push_back({tick, move.command()});
    });
}

void PredictionSender::complete(DriverReport& report, const PredictionSource& source, BodyId driven, std::size_t room,
                                std::size_t most) const {
    const Simulation& sim = source.sim();
    const physics::World& engine = sim.engine();
    std::size_t size = most_bytes_of(report);
    const auto add = [&](auto& list, auto part, std::size_t limit) {
        if (size + most_bytes_of(part) > limit) return false;
        size += most_bytes_of(part);
        list.push_back(std::move(part));
        return true;
    };
    const Corrections::IdMap if_seen = [&](physics::BodyId body) {
        return sees(from_physics(body)) ? body : physics::BodyId{};
    };
    const auto add_exact = [&](BodyId body, std::size_t limit) {
        if (!sees(body) || sim.info(body).motion == Motion::Static) return;
        if (std::ranges::count(report.bodies, body, &ExactBody::body) > 0) return;
        add(report.bodies, ExactBody{body, Corrections::exact_state(engine, to_physics(body), if_seen)}, limit);
    };

    report.steered = sim.input().steers(driven);
    add_exact(driven, most);
    for (const physics::BodyId carrier : Corrections::carriers(engine, to_physics(driven)))
        add_exact(from_physics(carrier), most);

    const bool controlled = source.terms()->native_control || !source.terms()->control.empty();
    for (const PlayerInput* driver : source.drivers_near(sim.state(driven).position, driver_radius)) {
        if (driver->body == driven || !sees(driver->body)) continue;
        // The nearest two come before the exact states of joined bodies, and the rest get half of what is left.
        const std::size_t limit = report.drivers.size() < 2 ? room : (size + room) / 2;
        if (!add(report.drivers, describe_driver(*driver, controlled), limit) || report.drivers.size() == max_drivers)
            break;
    }

    std::vector<BodyId> joined{driven};
    const std::vector<JointId> joints = follow_joints(sim, joined, max_exact_jointed);
    for (const BodyId body : joined) add_exact(body, room);
    for (const JointId joint : joints)
        add(report.joints, ExactJoint{joint, Corrections::exact_state(engine, to_physics(joint))}, room);

    const float margin = margin_around(sim, driven, neighbour_margin, neighbour_seconds);
    const std::vector<physics::BodyId> near = Corrections::neighbours(engine, to_physics(driven), margin);
    for (std::size_t i = 0; i < std::min(near.size(), max_exact_neighbours); ++i)
        add_exact(from_physics(near[i]), room);
}

}  // namespace tumble::server

#include <algorithm>
#include <cmath>
#include <span>

#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

/// Shares of the most kinetic energy that the scene has had. A gain of 2% is 1% of speed, which nobody sees. A loss is
/// more benign than a gain, and is allowed 3% and 2% more each second, which leaves a pendulum swinging for a minute.
constexpr double gain_share = 0.02, loss_share = 0.03, loss_share_a_second = 0.02;
/// Bodies sink a little into their supports and rise again, so the energy of lifting all by this is allowed too, m.
constexpr double settling_height = 0.005;
/// The engine counts a body as still below 0.03 m/s, so the energy of all moving at this is allowed too, m/s.
constexpr double negligible_speed = 0.03;
/// A contact or a joint may hold energy during an impact, for up to this long, s.
constexpr double impact_time = 0.1;

struct Energy {
    double kinetic = 0, potential = 0;

    [[nodiscard]] double total() const { return kinetic + potential; }
};

Energy energy_of(const Scene& scene, const Frame& frame) {
    Energy energy;
    for (std::size_t i = 0; i < frame.size(); ++i) {
        const Body& body = scene.bodies[i];
        if (!body.is_dynamic()) continue;
        const BodyState& state = frame[i];
        const double mass = *body.def.mass;
        energy.kinetic +=
            (mass * length_squared(state.velocity) + dot(spin_momentum(body, state), widen(state.angular_velocity))) /
            2;
        energy.potential -= mass * dot(scene.settings.gravity, center_of_mass(body, state));
    }
    for (const Joint& joint : scene.joints) {
        const auto* link = std::get_if<DistanceJoint>(&joint.type);
        if (!link || !link->spring) continue;
        const DVec3 span =
            carried_point(scene, frame, joint.a, link->anchor_a) - carried_point(scene, frame, joint.b, link->anchor_b);
        const double stretch = length(span) - length(link->anchor_a - link->anchor_b);
        energy.potential += link->spring->stiffness * stretch * stretch / 2;
    }
    return energy;
}

/// In J.
double negligible_energy(const Scene& scene) {
    double mass = 0;
    for (const Body& body : scene.bodies) mass += body.def.mass.value_or(0);
    return mass * (length(scene.settings.gravity) * settling_height + negligible_speed * negligible_speed / 2);
}

/// A kinematic body that moves can do any amount of work, and so can whatever works off an overlap, a command,
/// water, a belt, a character or a servo.
bool has_unbounded_source(const Scene& scene) {
    const auto works = [](const Body& body) {
        const BodyDef& def = body.def;
        const bool driven =
            def.motion == Motion::Kinematic && (def.velocity != DVec3{} || def.angular_velocity != Vec3{});
        return driven || def.surface_velocity != Vec3{} || def.character;
    };
    const auto has_servo = [](const Joint& joint) {
        const auto* ball = std::get_if<BallJoint>(&joint.type);
        return (ball != nullptr && ball->motor) || motor_of(joint).value_or(Motor{}).target;
    };
    return scene.starts_overlapped || scene.water || scene.has_actions() || std::ranges::any_of(scene.bodies, works) ||
           std::ranges::any_of(scene.joints, has_servo);
}

/// A motor does work only below its speed, so this bounds the power of all, W.
double motor_power(const Scene& scene) {
    double power = 0;
    for (const Joint& joint : scene.joints)
        if (const auto motor = motor_of(joint)) power += std::abs(motor->speed) * motor->max_force;
    return power;
}

/// Limits stop a joint without a bounce, and motors and dampers brake it.
bool takes_energy(const Joint& joint) {
    if (motor_of(joint) || std::holds_alternative<GenericJoint>(joint.type)) return true;
    if (const auto* ball = std::get_if<BallJoint>(&joint.type)) return ball->cone || ball->twist;
    if (const auto* hinge = std::get_if<HingeJoint>(&joint.type)) return hinge->limits.has_value();
    if (const auto* slider = std::get_if<SliderJoint>(&joint.type)) return slider->limits.has_value();
    const auto* link = std::get_if<DistanceJoint>(&joint.type);
    return link && (link->limits || (link->spring && link->spring->damping > 0));
}

bool is_lossless(const Scene& scene) {
    const auto is_elastic = [](const Body& body) {
        const BodyDef& def = body.def;
        return def.restitution == 1 && def.friction == 0 && def.linear_damping == 0 && def.angular_damping == 0;
    };
    return scene.settings.bounce_threshold == 0 && !scene.settings.sleep &&
           std::ranges::all_of(scene.bodies, is_elastic) && std::ranges::none_of(scene.joints, takes_energy);
}

}  // namespace

void check_energy(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (has_unbounded_source(scene)) return;
    const double step = 1 / scene.settings.tick_rate, work_a_step = motor_power(scene) * step;
    const double slack = negligible_energy(scene), start = energy_of(scene, trace.frames[0]).total();
    const auto window = static_cast<std::size_t>(std::ceil(impact_time / step)) + 1;
    bool lossless = is_lossless(scene);
    // Wheels and their springs hold energy that the states do not show.
    const bool stores =
        std::ranges::any_of(scene.bodies, [](const Body& body) { return body.def.vehicle.has_value(); });

    std::vector<double> totals;
    double ceiling = start, most_kinetic = 0;
    for (std::size_t i = 0; i < trace.frames.size(); ++i) {
        const Energy energy = energy_of(scene, trace.frames[i]);
        totals.push_back(energy.total());
        ceiling += work_a_step;
        // Energy that was gained against the law does not widen the tolerance.
        const double gain = energy.total() - ceiling;
        most_kinetic = std::max(most_kinetic, energy.kinetic - std::max(0.0, gain));
        verdict.check(Law::EnergyGain, {gain, gain_share * most_kinetic + slack, trace.tick_of(i)});

        // What has been missing for longer than an impact lasts is lost, and may not come back.
        const double recent = std::ranges::max(std::span(totals).last(std::min(window, totals.size())));
        if (!stores) ceiling = std::min(ceiling, recent);
        lossless = lossless && !nears_speed_caps(scene, trace.frames[i]);
        const double share = loss_share + loss_share_a_second * static_cast<double>(i) * step;
        if (lossless) verdict.check(Law::EnergyLoss, {start - recent, share * most_kinetic + slack, trace.tick_of(i)});
    }
}

/// A ball can take minutes to roll down a gentle slope, so no time is long enough to demand sleep. But what still
/// moves under friction and damping must still be losing energy or height, and what is still must be asleep.
void check_sleep(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (!scene.settles) return;
    if (scene.water) {
        // Water slows everything that is in it.
        const BodyState& last = trace.frames.back().back();
        const double speed = last.asleep ? 0 : std::max(fastest_point(scene.bodies.back(), last), 1e-9);
        return verdict.check(Law::Sleep, {speed, 0, trace.tick_of(trace.frames.size() - 1)});
    }
    constexpr double watched_time = 3;    // s
    constexpr double still_speed = 0.01;  // m/s, well under the speed at which the engine lets a body sleep
    constexpr double least_loss = 0.25;   // A share of the mean kinetic energy. Damping alone takes 3 times it.

    const std::size_t last = trace.frames.size() - 1;
    const auto watched =
        std::span(trace.frames)
            .last(std::min(last, static_cast<std::size_t>(watched_time * scene.settings.tick_rate)) + 1);
    Deviation restless{.tick = trace.tick_of(last)};
    double mean_kinetic = 0;
    for (const Frame& frame : watched) {
        mean_kinetic += energy_of(scene, frame).kinetic / static_cast<double>(watched.size());
        for (std::size_t i = 0; i < frame.size(); ++i) {
            if (!scene.bodies[i].is_dynamic() || watched.back()[i].asleep) continue;
            const double speed = std::max(fastest_point(scene.bodies[i], frame[i]), 1e-9);
            if (speed > restless.amount) restless.amount = speed, restless.body = i;
        }
    }
    const Energy before = energy_of(scene, watched.front()), after = energy_of(scene, watched.back());
    const double loss = std::max(before.total() - after.total(), before.potential - after.potential);
    if (restless.amount > still_speed && loss > least_loss * mean_kinetic) restless.amount = 0;
    verdict.check(Law::Sleep, restless);
}

}  // namespace tumble::physics::soak

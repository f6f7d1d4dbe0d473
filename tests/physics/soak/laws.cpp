#include "tests/physics/soak/laws.hpp"

#include <sstream>

namespace tumble::physics::soak {

void Verdict::check(Law law, Deviation deviation) {
    const auto index = static_cast<std::size_t>(law);
    applies_[index] = true;
    deviation.tolerance *= leniency_;
    if (deviation.amount <= deviation.tolerance) return;
    std::optional<Violation>& found = violations_[index];
    if (!found) found = Violation{deviation.tick, deviation};
    found->first_tick = std::min(found->first_tick, deviation.tick);
    if (deviation.amount * found->worst.tolerance > found->worst.amount * deviation.tolerance) found->worst = deviation;
}

std::string Verdict::describe(Law law) const {
    const auto& [name, unit] = law_labels[static_cast<std::size_t>(law)];
    const auto& [first_tick, worst] = *violation(law);
    std::ostringstream text;
    text.precision(3);
    text << name << " is broken from tick " << first_tick << "; " << worst.amount << ' ' << unit << " at tick "
         << worst.tick;
    if (worst.body) text << " on b" << *worst.body;
    text << ", where " << worst.tolerance << " is allowed";
    return text.str();
}

Verdict judge(const Scene& scene, double leniency) {
    const Trace trace = simulate(scene);
    Verdict verdict(leniency);
    verdict.check(Law::Finite, {trace.blew_up ? 1.0 : 0.0, 0, trace.tick_of(trace.frames.size())});
    if (trace.blew_up) return verdict;
    for (const auto check : {check_energy, check_momentum, check_sleep, check_joints, check_containment, check_solidity,
                             check_convergence, check_locks, check_buoyancy, check_events, check_restore})
        check(scene, trace, verdict);
    return verdict;
}

}  // namespace tumble::physics::soak

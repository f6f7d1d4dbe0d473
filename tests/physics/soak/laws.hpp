#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tests/physics/soak/trace.hpp"

namespace tumble::physics::soak {

enum class Law : std::uint8_t {
    Finite,
    EnergyGain,
    EnergyLoss,
    Momentum,
    AngularMomentum,
    JointSeparation,
    JointAngle,
    Containment,
    Crossing,
    Penetration,
    Sleep,
    SleepingOverlap,
    Convergence,
    Locks,
    Buoyancy,
    Events,
    Restore
};

struct LawLabel {
    std::string_view name, unit;
};

/// In the order of Law.
constexpr std::array<LawLabel, 17> law_labels{{{"finite", "runs"},
                                               {"energy_gain", "J"},
                                               {"energy_loss", "J"},
                                               {"momentum", "kg m/s"},
                                               {"angular_momentum", "kg m^2/s"},
                                               {"joint_separation", "m"},
                                               {"joint_angle", "rad"},
                                               {"containment", "m"},
                                               {"crossing", "m"},
                                               {"penetration", "m"},
                                               {"sleep", "m/s"},
                                               {"sleeping_overlap", "m"},
                                               {"convergence", "m"},
                                               {"locks", "m or rad/s"},
                                               {"buoyancy", "kg"},
                                               {"events", "events"},
                                               {"restore", "runs"}}};

/// How far a run was from a law at one tick, and how far it may be.
struct Deviation {
    double amount = 0;
    double tolerance = 0;
    int tick = 0;
    std::optional<std::size_t> body;  ///< The one most at fault, if the law names one.
};

struct Violation {
    int first_tick = 0;
    Deviation worst;  ///< The largest deviation relative to its tolerance.
};

/// Which laws applied to a run, and which of those it broke.
class Verdict {
public:
    /// `leniency` multiplies every tolerance.
    explicit Verdict(double leniency = 1) : leniency_(leniency) {}

    /// Notes that the law applies, and that it is broken if the deviation exceeds its tolerance.
    void check(Law law, Deviation deviation);

    [[nodiscard]] bool applies(Law law) const { return applies_[static_cast<std::size_t>(law)]; }
    [[nodiscard]] const std::optional<Violation>& violation(Law law) const {
        return violations_[static_cast<std::size_t>(law)];
    }
    /// One line on a law that is broken.
    [[nodiscard]] std::string describe(Law law) const;

private:
    double leniency_;
    std::array<bool, law_labels.size()> applies_{};
    std::array<std::optional<Violation>, law_labels.size()> violations_;
};

/// Runs a scene, and checks it against each law of mechanics that applies to it.
Verdict judge(const Scene& scene, double leniency);

// Each check below decides from the scene itself whether its laws apply, so it stays valid for a shrunk scene.
void check_energy(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_momentum(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_sleep(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_joints(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_containment(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_solidity(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_convergence(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_locks(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_buoyancy(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_events(const Scene& scene, const Trace& trace, Verdict& verdict);
void check_restore(const Scene& scene, const Trace& trace, Verdict& verdict);

}  // namespace tumble::physics::soak

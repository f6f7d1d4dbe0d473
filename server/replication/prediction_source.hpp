#pragma once

#include <memory>
#include <vector>

#include "protocol/session/messages.hpp"
#include "server/replication/platform_cycles.hpp"

namespace tumble::server {

/// What all of a world's predicting clients are served from, besides its Frame.
class PredictionSource {
public:
    /// `sim` must outlive it.
    explicit PredictionSource(const Simulation& sim);

    void set_terms(InputSettings terms) { terms_ = std::make_shared<const InputSettings>(std::move(terms)); }
    /// Call it after each step.
    void follow(const StepReport& step);
    /// Call it after follow(), in a tick in which any client predicts.
    void index_drivers();

    [[nodiscard]] const Simulation& sim() const { return sim_; }

    // A change to either of these makes a new object, so a caller can detect one by comparing pointers.
    [[nodiscard]] const std::shared_ptr<const InputSettings>& terms() const { return terms_; }
    [[nodiscard]] const std::shared_ptr<const std::vector<Field>>& fields() const { return fields_; }

    [[nodiscard]] const PlatformCycles& cycles() const { return cycles_; }

    /// The input of the driven bodies within that distance of a place, the nearest first.
    [[nodiscard]] std::vector<const PlayerInput*> drivers_near(Vec3 place, double radius) const;

private:
    struct Driver {
        Vec3 position;
        const PlayerInput* input;
    };

    const Simulation& sim_;
    std::shared_ptr<const InputSettings> terms_ = std::make_shared<const InputSettings>();
    std::shared_ptr<const std::vector<Field>> fields_;
    PlatformCycles cycles_;
    std::vector<Driver> drivers_;  ///< By rising x.
};

}  // namespace tumble::server

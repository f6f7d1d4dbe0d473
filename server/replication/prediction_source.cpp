#include "server/replication/prediction_source.hpp"

#include <algorithm>

#include "server/sim/convert.hpp"

namespace tumble::server {
namespace {

/// In a dense crowd, only this many on each side along x are looked at.
constexpr std::ptrdiff_t max_drivers_searched = 64;

}  // namespace

PredictionSource::PredictionSource(const Simulation& sim)
    : sim_(sim), fields_(std::make_shared<const std::vector<Field>>(sim.all_fields())) {}

void PredictionSource::follow(const StepReport& step) {
    cycles_.follow(step, sim_.tick() - 1);
    if (step.fields_changed) fields_ = std::make_shared<const std::vector<Field>>(sim_.all_fields());
}

void PredictionSource::index_drivers() {
    drivers_.clear();
    for (const PlayerInput& input : sim_.input().drivers()) {
        if (sim_.find(input.body) != nullptr) drivers_.push_back({sim_.state(input.body).position, &input});
    }
    std::ranges::stable_sort(drivers_, {}, [](const Driver& driver) { return driver.position.x; });
}

std::vector<const PlayerInput*> PredictionSource::drivers_near(Vec3 place, double radius) const {
    const auto middle =
        std::ranges::lower_bound(drivers_, place.x, {}, [](const Driver& one) { return one.position.x; });
    std::vector<std::pair<double, const PlayerInput*>> found;
    for (auto driver = middle - std::min(middle - drivers_.begin(), max_drivers_searched);
         driver != middle + std::min(drivers_.end() - middle, max_drivers_searched); ++driver) {
        const double squared = length_squared(to_dvec3(driver->position) - to_dvec3(place));
        if (squared <= radius * radius) found.emplace_back(squared, driver->input);
    }
    std::ranges::sort(found);
    std::vector<const PlayerInput*> inputs;
    inputs.reserve(found.size());
    for (const auto& [squared, input] : found) inputs.push_back(input);
    return inputs;
}

}  // namespace tumble::server

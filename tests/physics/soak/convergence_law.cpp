#include <algorithm>

#include "tests/physics/rng.hpp"
#include "tests/physics/soak/laws.hpp"

namespace tumble::physics::soak {
namespace {

constexpr int refinement = 16;
/// A throw that is tuned at one tick rate must still hit its target at another. It may miss by `place_tolerance`, m,
/// plus `path_share` of the distance travelled.
constexpr double place_tolerance = 0.05, path_share = 0.05;
/// A scene counts as chaotic if a nudge of 1 mm and 0.1% uses up this share of the tolerance.
constexpr double chaos_share = 0.2;
constexpr std::uint32_t nudged_runs = 4;

Scene nudged(Scene scene, std::uint32_t seed) {
    Rng rng(seed);
    // An impact near the threshold may bounce or not, and either is right.
    scene.settings.bounce_threshold *= seed % 2 == 0 ? 0.85F : 1.15F;
    for (Body& body : scene.bodies) {
        if (!body.is_dynamic()) continue;
        const Vec3 shift = rng.vector(0.001F);
        body.def.position += DVec3{shift.x, shift.y, scene.is_flat() ? 0 : shift.z};
        body.def.velocity *= rng.between(0.999F, 1.001F);
        body.def.angular_velocity *= rng.between(0.999F, 1.001F);
    }
    return scene;
}

}  // namespace

void check_convergence(const Scene& scene, const Trace& trace, Verdict& verdict) {
    if (!scene.converges) return;
    const Scene fine_scene = refined(scene, refinement);
    std::vector<Trace> fine{simulate(fine_scene)};
    for (std::uint32_t seed = 0; seed < nudged_runs; ++seed) fine.push_back(simulate(nudged(fine_scene, seed)));
    if (std::ranges::any_of(fine, &Trace::blew_up)) return verdict.check(Law::Finite, {1, 0, scene.last_tick});

    std::vector<double> travelled(scene.bodies.size());
    for (std::size_t at = 1; at < trace.frames.size(); ++at) {
        std::vector<Deviation> deviations;
        for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
            const auto center = [&](const Trace& run, std::size_t frame) {
                return center_of_mass(scene.bodies[i], run.frames[frame][i]);
            };
            const DVec3 right = center(fine[0], at * refinement);
            travelled[i] += length(right - center(fine[0], (at - 1) * refinement));
            const double tolerance = place_tolerance + path_share * travelled[i];
            // Once the fine runs diverge the scene is chaotic, and nothing later can be predicted.
            for (const Trace& run : fine)
                if (length(center(run, at * refinement) - right) > chaos_share * tolerance) return;
            deviations.push_back({length(center(trace, at) - right), tolerance, trace.tick_of(at), i});
        }
        for (const Deviation& deviation : deviations) verdict.check(Law::Convergence, deviation);
    }
}

}  // namespace tumble::physics::soak

#pragma once

#include <utility>

#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/work_meter.hpp"

// How the stages of a step use its WorkMeter, if it has one.
namespace tumble::physics {

/// The work of each item, besides what collision detection counts for itself.
namespace work_of {

constexpr Work awake_body = 150;
constexpr Work new_contact = 100;
constexpr Work listed_contact = 25;
constexpr Work collision = 250;
constexpr Work manifold_substep = 25;
constexpr Work joint_substep = 200;
constexpr Work lone_joint_substep = 2500;  ///< In an articulation so large that no other shares its SIMD lanes.
constexpr Work swept_contact = 30;
constexpr Work sweep = 250;
constexpr Work impact = 3000;
constexpr Work character = 2000;
constexpr Work wheel = 150;       ///< For each solve.
constexpr Work wheel_pass = 100;  ///< For each pass of each substep.

}  // namespace work_of

/// Which of two bodies is charged for their pair: one that has a payer, or else the dynamic one, or else the one with
/// more parts, or else the newer. So a floor is not charged for what lies on it. `b` may be `no_index`.
Index charged_body(const WorldState& world, Index a, Index b);

/// Whether the pair is left out of this pass, since its payer is cut off.
inline bool is_left_out(const WorldState& world, Index a, Index b) {
    return world.meter != nullptr && world.meter->is_cut_off(charged_body(world, a, b));
}

/// Notes what a pair that is left out might have cost.
void note_left_out(const WorldState& world, Index charged, Index a, Index b);

/// Runs a job for a pair, unless the pair is left out, and charges `base` and what the job counts. Any thread may call
/// it, inside run_pass() or another pass that discards what it did for a payer that it cuts off.
template <class Job>
void run_for_pair(const WorldState& world, Index a, Index b, Work base, const Job& job) {
    const Index charged = world.meter != nullptr ? charged_body(world, a, b) : no_index;
    if (charged != no_index && world.meter->is_cut_off(charged)) return note_left_out(world, charged, a, b);
    const Work before = thread_work;
    job();
    // The count is put back, so that no enclosing job is charged for it again.
    if (charged != no_index) world.meter->charge(charged, base + std::exchange(thread_work, before) - before);
}

/// Runs a pass that only reads the world. If that cuts a payer off, it runs the pass again without that payer.
template <class Pass>
void run_pass(const WorldState& world, const Pass& pass) {
    const auto cut_offs = [&] { return world.meter != nullptr ? world.meter->cut_off_count() : 0; };
    if (world.meter != nullptr) world.meter->begin_pass();
    std::size_t before = 0;
    do {
        before = cut_offs();
        pass();
    } while (cut_offs() != before);
}

/// Like run_for_pair(), for a job that cannot be undone. It runs between passes, on the thread that runs the step, and
/// any cut-off that it causes begins after it.
template <class Job>
void run_between_passes(const WorldState& world, Index a, Index b, Work base, const Job& job) {
    run_for_pair(world, a, b, base, [&] {
        job();
        if (world.meter != nullptr) world.meter->begin_pass();
    });
}

/// Calls `list(charge)`, which calls `charge(a, b, work)` for work that has been done. A cut-off begins after it.
template <class List>
void charge_afterward(const WorldState& world, const List& list) {
    if (world.meter == nullptr) return;
    world.meter->begin_pass();
    list([&](Index a, Index b, Work work) { world.meter->charge(charged_body(world, a, b), work); });
}

}  // namespace tumble::physics

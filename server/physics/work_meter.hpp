#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "server/physics/support/pool.hpp"
#include "server/physics/support/work.hpp"

namespace tumble::physics {

/// Charges the work of a step to bodies and to their payers, and cuts off a payer that passes its limit. For the rest
/// of that step, the contacts, joints and sweeps that it would pay for are left out.
///
/// A step is a sequence of numbered passes, and a payer is always cut off for whole passes. So the number of the first
/// such pass is all that a replay needs, even though threads raced to find that the limit was passed.
class WorkMeter {
public:
    using Payer = std::uint64_t;
    using Pass = std::uint32_t;

    static constexpr Work no_limit = std::numeric_limits<Work>::max();

    /// What a payer's bodies cost in the last step.
    struct Bill {
        Payer payer = 0;
        Work work = 0;
        std::optional<Pass> cut_off;  ///< The first pass that left its constraints out.
    };

    struct BodyWork {
        Index slot = 0;
        Work work = 0;  ///< It includes an estimate for what was left out.
    };

    // Between steps.

    /// Says who pays for the body in a slot. Nobody is billed for a body that has no payer, and it is never cut off.
    void assign(Index slot, std::optional<Payer> payer);
    [[nodiscard]] std::optional<Payer> payer_of(Index slot) const;
    [[nodiscard]] bool has_payers() const { return !indices_.empty(); }

    /// Forgets the last step, and asks for each payer's limit in the next.
    void begin_step(const std::function<Work(Payer)>& limit_of);
    /// After begin_step(), repeats a cut-off that a Bill reported.
    void cut_off(Payer payer, Pass pass);

    /// Of the whole step, whoever paid.
    [[nodiscard]] Work total() const;
    /// One for each payer that had any work, in order of payer.
    [[nodiscard]] std::vector<Bill> bills() const;
    /// The payer's bodies that had any work, the costliest first.
    [[nodiscard]] std::vector<BodyWork> costliest(Payer payer) const;

    // During a step. Only the thread that runs the step may begin a pass.

    /// Returns the pass's number.
    Pass begin_pass() { return ++pass_; }
    [[nodiscard]] bool is_billed(Index slot) const { return account_of(slot) != no_index; }
    [[nodiscard]] bool is_cut_off(Index slot);
    /// How many payers have been cut off so far.
    [[nodiscard]] std::size_t cut_off_count() const;

    /// Adds work that was done for a body. If that passes the limit, its payer is cut off from the current pass on.
    void charge(Index slot, Work work);
    /// Adds work that was left out. It counts only toward which bodies are the costliest.
    void note_left_out(Index slot, Work work);

private:
    static constexpr Pass never = std::numeric_limits<Pass>::max();

    struct Account {
        Payer payer = 0;
        std::size_t bodies = 0;  ///< 0 for an entry that is free.
        Work work = 0;
        Work limit = no_limit;
        Pass cut_off = never;
    };

    /// Threads add to different cache lines.
    struct alignas(64) Stripe {
        Work work = 0;
    };

    [[nodiscard]] Index account_of(Index slot) const { return slot < by_slot_.size() ? by_slot_[slot] : no_index; }

    std::vector<Account> accounts_;
    std::unordered_map<Payer, Index> indices_;  ///< Into `accounts_`.
    std::vector<Index> by_slot_;                ///< Likewise, or `no_index`.
    std::vector<Work> body_work_;               ///< By slot.
    std::vector<Index> charged_;                ///< The first `charged_count_` are the slots that have any work.
    std::size_t charged_count_ = 0;
    std::vector<Stripe> unbilled_;
    Pass pass_ = 0;
    std::size_t over_limit_ = 0;      ///< How many payers have passed their limits.
    std::vector<Pass> planned_cuts_;  ///< The passes that cut_off() was given.
};

}  // namespace tumble::physics

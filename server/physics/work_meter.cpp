#include "server/physics/work_meter.hpp"

#include <algorithm>
#include <atomic>
#include <span>

namespace tumble::physics {
namespace {

constexpr std::size_t stripe_count = 13;

template <class Number>
Number add_atomically(Number& sum, Number amount) {
    return std::atomic_ref(sum).fetch_add(amount, std::memory_order_relaxed);
}

}  // namespace

void WorkMeter::assign(Index slot, std::optional<Payer> payer) {
    if (const Index old = account_of(slot); old != no_index) {
        if (--accounts_[old].bodies == 0) indices_.erase(accounts_[old].payer);
        by_slot_[slot] = no_index;
        body_work_[slot] = 0;
    }
    if (!payer) return;
    if (slot >= by_slot_.size()) {
        by_slot_.resize(slot + 1, no_index);
        body_work_.resize(slot + 1);
        charged_.resize(slot + 1);
    }
    const auto [entry, is_new] = indices_.try_emplace(*payer);
    if (is_new) {
        entry->second = static_cast<Index>(std::ranges::find(accounts_, 0, &Account::bodies) - accounts_.begin());
        accounts_.resize(std::max<std::size_t>(accounts_.size(), entry->second + 1));
        accounts_[entry->second] = {*payer};
    }
    by_slot_[slot] = entry->second;
    ++accounts_[entry->second].bodies;
}

std::optional<WorkMeter::Payer> WorkMeter::payer_of(Index slot) const {
    return is_billed(slot) ? std::optional(accounts_[by_slot_[slot]].payer) : std::nullopt;
}

void WorkMeter::begin_step(const std::function<Work(Payer)>& limit_of) {
    for (const Index slot : std::span(charged_).first(charged_count_)) body_work_[slot] = 0;
    for (Account& account : accounts_) {
        account = {account.payer, account.bodies, 0, limit_of ? limit_of(account.payer) : no_limit};
    }
    unbilled_.assign(stripe_count, {});
    planned_cuts_.clear();
    charged_count_ = over_limit_ = pass_ = 0;
}

void WorkMeter::cut_off(Payer payer, Pass pass) {
    const auto found = indices_.find(payer);
    if (found == indices_.end()) return;
    accounts_[found->second].cut_off = pass;
    planned_cuts_.push_back(pass);
}

Work WorkMeter::total() const {
    Work sum = 0;
    for (const Stripe& stripe : unbilled_) sum += stripe.work;
    for (const Account& account : accounts_) sum += account.work;
    return sum;
}

std::vector<WorkMeter::Bill> WorkMeter::bills() const {
    std::vector<Bill> all;
    for (const Account& account : accounts_) {
        if (account.work == 0) continue;
        all.push_back({account.payer, account.work});
        if (account.cut_off != never) all.back().cut_off = account.cut_off;
    }
    std::ranges::sort(all, {}, &Bill::payer);
    return all;
}

std::vector<WorkMeter::BodyWork> WorkMeter::costliest(Payer payer) const {
    std::vector<BodyWork> bodies;
    for (const Index slot : std::span(charged_).first(charged_count_)) {
        if (body_work_[slot] > 0 && payer_of(slot) == payer) bodies.push_back({slot, body_work_[slot]});
    }
    std::ranges::sort(bodies, std::greater{}, [](const BodyWork& body) { return std::pair(body.work, body.slot); });
    return bodies;
}

bool WorkMeter::is_cut_off(Index slot) {
    const Index account = account_of(slot);
    return account != no_index && std::atomic_ref(accounts_[account].cut_off).load(std::memory_order_relaxed) <= pass_;
}

std::size_t WorkMeter::cut_off_count() const {
    const auto is_due = [&](Pass pass) { return pass <= pass_; };
    return over_limit_ + static_cast<std::size_t>(std::ranges::count_if(planned_cuts_, is_due));
}

void WorkMeter::charge(Index slot, Work work) {
    const Index index = account_of(slot);
    if (index == no_index) {
        add_atomically(unbilled_[std::hash<const void*>{}(&thread_work) % stripe_count].work, work);
        return;
    }
    note_left_out(slot, work);
    Account& account = accounts_[index];
    const Work before = add_atomically(account.work, work);
    if (before > account.limit || before + work <= account.limit) return;
    std::atomic_ref(account.cut_off).store(pass_, std::memory_order_relaxed);
    add_atomically(over_limit_, std::size_t{1});
}

void WorkMeter::note_left_out(Index slot, Work work) {
    if (work > 0 && add_atomically(body_work_[slot], work) == 0)
        charged_[add_atomically(charged_count_, std::size_t{1})] = slot;
}

}  // namespace tumble::physics

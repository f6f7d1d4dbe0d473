#include "server/net/step_pool.hpp"

#include <algorithm>
#include <utility>

namespace tumble::server {
namespace {

/// How long a job runs before it gives up its place.
constexpr Duration step_patience = std::chrono::milliseconds(4);
constexpr std::size_t max_spare_threads = 64;

}  // namespace

void StepPool::post(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    rouse();
}

void StepPool::join() {
    {
        const std::scoped_lock lock(mutex_);
        joining_ = true;
    }
    wake_.notify_all();
    for (Worker& worker : workers_) {
        if (worker.thread.joinable()) worker.thread.join();
    }
}

void StepPool::work(Worker& self) {
    std::unique_lock lock(mutex_);
    while (!joining_ || !jobs_.empty()) {
        if (!jobs_.empty() && (joining_ || has_place())) {
            std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            self.busy_since = std::chrono::steady_clock::now();
            ++busy_;
            rouse();
            lock.unlock();
            std::exchange(job, {})();
            lock.lock();
            self.busy_since.reset();
            --busy_;
        } else if (jobs_.empty() || watched_) {
            wake_.wait(lock);
        } else {
            watched_ = true;
            wake_.wait_for(lock, step_patience / 2);
            watched_ = false;
        }
    }
}

bool StepPool::has_place() const {
    if (busy_ < threads_) return true;
    const Time recently = std::chrono::steady_clock::now() - step_patience;
    const auto holds_place = [&](const Worker& worker) { return worker.busy_since > recently; };
    return std::cmp_less(std::ranges::count_if(workers_, holds_place), threads_);
}

void StepPool::rouse() {
    if (jobs_.empty() || joining_ || (watched_ && busy_ >= threads_)) return;
    if (busy_ < workers_.size()) {
        wake_.notify_one();
    } else if (workers_.size() < threads_ + max_spare_threads) {
        Worker& worker = workers_.emplace_back();
        worker.thread = std::thread([this, &worker] { work(worker); });
    }
}

}  // namespace tumble::server

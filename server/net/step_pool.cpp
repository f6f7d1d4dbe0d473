#include "server/net/step_pool.hpp"

#include <algorithm>
#include <utility>

namespace tumble::server {
namespace {

/// A job that has run this long no longer counts toward the pool's limit of threads.
constexpr Duration long_step_time = std::chrono::milliseconds(4);
constexpr std::size_t max_spare_threads = 64;

}  // namespace

void StepPool::post(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    wake_worker();
}

void StepPool::renew_threads() {
    const std::scoped_lock lock(mutex_);
    for (Worker& worker : workers_) worker.renew = true;
    wake_.notify_all();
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
        // join() reads the threads without the lock, so none is replaced once it has begun.
        if (std::exchange(self.renew, false) && !joining_) return replace_thread(self);
        if (!jobs_.empty() && (joining_ || has_free_slot())) {
            std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            self.busy_since = std::chrono::steady_clock::now();
            ++busy_;
            wake_worker();
            lock.unlock();
            std::exchange(job, {})();
            lock.lock();
            self.busy_since.reset();
            --busy_;
        } else if (jobs_.empty() || watched_) {
            wake_.wait(lock);
        } else {
            watched_ = true;
            wake_.wait_for(lock, long_step_time / 2);
            watched_ = false;
        }
    }
}

void StepPool::replace_thread(Worker& self) {
    self.thread = std::thread([this, &self, previous = std::move(self.thread)]() mutable {
        previous.join();
        work(self);
    });
}

bool StepPool::has_free_slot() const {
    if (busy_ < threads_) return true;
    const Time recently = std::chrono::steady_clock::now() - long_step_time;
    const auto holds_slot = [&](const Worker& worker) { return worker.busy_since > recently; };
    return std::cmp_less(std::ranges::count_if(workers_, holds_slot), threads_);
}

void StepPool::wake_worker() {
    if (jobs_.empty() || joining_ || (watched_ && busy_ >= threads_)) return;
    if (busy_ < workers_.size()) {
        wake_.notify_one();
    } else if (workers_.size() < threads_ + max_spare_threads) {
        Worker& worker = workers_.emplace_back();
        worker.thread = std::thread([this, &worker] { work(worker); });
    }
}

}  // namespace tumble::server

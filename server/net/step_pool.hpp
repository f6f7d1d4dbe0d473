#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "protocol/channel/basics.hpp"

namespace tumble::server {

/// The threads that step worlds. A step that runs long stops counting toward `threads`, and a spare thread takes the
/// next job. So a slow world competes with the others for the processor, but never keeps them in a queue.
class StepPool {
public:
    explicit StepPool(std::size_t threads) : threads_(threads) {}
    ~StepPool() { join(); }

    void post(std::function<void()> job);

    /// Replaces each thread once it is between jobs, which frees its thread-local working memory.
    void renew_threads();

    /// Runs what is waiting, and ends the threads. Nothing may be posted afterwards.
    void join();

private:
    struct Worker {
        std::optional<Time> busy_since;
        std::thread thread;
        bool renew = false;
    };

    void work(Worker& self);

    // The caller of these functions holds mutex_.
    /// Starts the worker's next thread. The calling thread must then end.
    void replace_thread(Worker& self);
    [[nodiscard]] bool has_free_slot() const;
    /// Wakes or starts a thread, which takes the first queued job once a slot is free.
    void wake_worker();

    std::size_t threads_;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::function<void()>> jobs_;
    std::list<Worker> workers_;
    std::size_t busy_ = 0;
    bool watched_ = false;  ///< An idle thread is timing the busy ones.
    bool joining_ = false;
};

}  // namespace tumble::server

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

/// The threads that step worlds. A step that runs long gives up its place to a spare thread, so a slow world competes
/// with the others for the processor but never keeps them in a queue.
class StepPool {
public:
    explicit StepPool(std::size_t threads) : threads_(threads) {}
    ~StepPool() { join(); }

    void post(std::function<void()> job);

    /// Runs what is waiting, and ends the threads. Nothing may be posted afterwards.
    void join();

private:
    struct Worker {
        std::optional<Time> busy_since;
        std::thread thread;
    };

    void work(Worker& self);

    // These need the lock.
    [[nodiscard]] bool has_place() const;
    /// Sees to it that some thread will take the first waiting job once it has a place.
    void rouse();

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

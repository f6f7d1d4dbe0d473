#include <atomic>
#include <future>
#include <latch>

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/net/step_pool.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

TEST(StepPool, StepsThatNeverEndKeepNoOtherWaiting) {
    std::latch release(1);
    std::promise<void> reached;
    server::StepPool pool(1);
    for (int slow = 0; slow < 3; ++slow) pool.post([&] { release.wait(); });
    pool.post([&] { reached.set_value(); });
    EXPECT_EQ(reached.get_future().wait_for(patience), std::future_status::ready);
    release.count_down();
}

TEST(StepPool, RunsEveryJobOnceBeforeItEnds) {
    std::atomic<int> sum = 0;
    server::StepPool pool(2);
    for (int job = 1; job <= 10'000; ++job) pool.post([&sum, job] { sum += job; });
    pool.join();
    EXPECT_EQ(sum, 10'000 * 10'001 / 2);
}

TEST(StepPool, RenewingItsThreadsFreesTheirWorkingMemoryAndLosesNoJob) {
    std::promise<void> stored;
    std::promise<void> freed;
    std::atomic<int> jobs = 0;
    server::StepPool pool(1);
    pool.post([&] {
        thread_local std::shared_ptr<void> memory;
        memory.reset(&freed, [](std::promise<void>* signal) { signal->set_value(); });
        stored.set_value();
    });
    stored.get_future().wait();
    pool.renew_threads();
    EXPECT_EQ(freed.get_future().wait_for(patience), std::future_status::ready);

    std::promise<void> all_ran;
    for (int job = 0; job < 200; ++job) {
        pool.post([&] {
            if (++jobs == 200) all_ran.set_value();
        });
        pool.renew_threads();
    }
    EXPECT_EQ(all_ran.get_future().wait_for(patience), std::future_status::ready);
    pool.join();
}

TEST(Descriptors, AServerThatHasNoneLeftStillPlaysOverUdpAndAcceptsAgainLater) {
#ifdef __has_feature
#if __has_feature(undefined_behavior_sanitizer)
    GTEST_SKIP() << "UBSan opens a pipe to check a virtual call, and reports the call if it cannot";
#endif
#endif
    ServerProcess server;
    const rlimit few{32, 32};
    ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &few, nullptr), 0);
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(server.port)), {htonl(INADDR_LOOPBACK)}};
    std::array<int, 64> sockets{};
    for (int& idle : sockets) {
        idle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        ASSERT_EQ(connect(idle, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    }
    const auto visit = [&](const char* transport) {
        return run({"tumble-client", server.address(), "--transport", transport}).status;
    };
    EXPECT_EQ(visit("udp"), 0);
    for (const int idle : sockets) close(idle);
    EXPECT_EQ(visit("tcp"), 0);
}

}  // namespace
}  // namespace tumble::test

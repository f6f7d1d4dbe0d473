// Takes the place of server/physics/workers.cpp, where only prediction runs, which has one thread.

#include "server/physics/workers.hpp"

namespace tumble::physics {

struct Workers::Arena {};

Workers::Workers(int /*threads*/) {}
Workers::~Workers() = default;

std::size_t Workers::offloaded_ranges() const { return 0; }

void Workers::share(std::size_t count, std::size_t /*grain*/, bool /*evenly*/, const void* context, Call call) {
    call(context, 0, count);
}

}  // namespace tumble::physics

#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace tumble {

/// Holds a user's handler by shared ownership, so that it can outlive the std::function that it was assigned to.
template <class... Parameters>
struct SharedHandler {
    std::shared_ptr<std::function<void(Parameters...)>> function;

    void operator()(Parameters... arguments) const { (*function)(arguments...); }
};

/// Calls a user's handler, unless it is empty. The handler may replace or clear itself while it runs.
template <class... Parameters, class... Arguments>
void notify(std::function<void(Parameters...)>& handler, const Arguments&... arguments) {
    using Shared = SharedHandler<Parameters...>;
    if (!handler) return;
    // Assigning to a std::function destroys its callable, so the first call moves the callable into a SharedHandler.
    // Calling a plain copy would also be safe, but would lose the state of a mutable lambda.
    if (handler.template target<Shared>() == nullptr) {
        handler = Shared{std::make_shared<std::function<void(Parameters...)>>(std::exchange(handler, nullptr))};
    }
    const Shared running = *handler.template target<Shared>();
    running(arguments...);
}

}  // namespace tumble

#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace tumble {

/// Calls a user's handler, unless it is empty. The handler may replace or clear itself while it runs.
template <class Signature, class... Arguments>
void notify(std::function<Signature>& handler, const Arguments&... arguments) {
    using Function = std::function<Signature>;
    struct Shared {
        std::shared_ptr<Function> function;
        void operator()(const Arguments&... values) const { (*function)(values...); }
    };

    if (!handler) return;
    // Assigning to a std::function destroys its callable, so the first call moves the callable into shared ownership.
    // Calling a copy would also be safe, but would lose the state of a mutable lambda.
    if (handler.template target<Shared>() == nullptr) {
        auto function = std::make_shared<Function>(std::exchange(handler, nullptr));
        handler = Shared{std::move(function)};
    }
    const Shared running = *handler.template target<Shared>();
    running(arguments...);
}

}  // namespace tumble

#pragma once

#include <utility>

namespace tumble {

/// Sets a flag until the end of the scope, even if a user's handler throws.
class ScopedFlag {
public:
    explicit ScopedFlag(bool& flag) : flag_(flag), previous_(std::exchange(flag, true)) {}
    ~ScopedFlag() { flag_ = previous_; }
    ScopedFlag(const ScopedFlag&) = delete;
    ScopedFlag& operator=(const ScopedFlag&) = delete;

private:
    bool& flag_;
    bool previous_;
};

}  // namespace tumble

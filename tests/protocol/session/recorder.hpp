#pragma once

#include <vector>

#include "protocol/channel/basics.hpp"

namespace tumble::test {

using namespace std::chrono_literals;
using Blob = std::vector<std::uint8_t>;

inline Blob blob(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

/// An Outlet that keeps every write.
struct Recorder final : Outlet {
    std::vector<Blob> written;

    std::size_t write(Bytes bytes) override {
        written.push_back(blob(bytes));
        return bytes.size();
    }
};

}  // namespace tumble::test

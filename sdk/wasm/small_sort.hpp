// Comes before the engine's sources, and replaces their calls of sort. libc++'s takes 2 KB for each kind of list, and a
// predicted world's lists are short. No result of the engine depends on the order in which a sort leaves equal items.
#pragma once

#include <algorithm>
#include <functional>
#include <ranges>

namespace std {
namespace ranges {

/// Shell's sort, with Knuth's gaps.
template <class Range, class Less = less, class Key = identity>
void small_sort(Range&& range, Less is_less = {}, Key key = {}) {
    const auto items = ranges::begin(range);
    const auto count = ranges::distance(range);
    ptrdiff_t gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (ptrdiff_t next = gap; next < count; ++next) {
            for (ptrdiff_t i = next; i >= gap; i -= gap) {
                if (!is_less(std::invoke(key, items[i]), std::invoke(key, items[i - gap]))) break;
                ranges::swap(items[i], items[i - gap]);
            }
        }
    }
}

}  // namespace ranges

template <class Iterator>
void small_sort(Iterator first, Iterator last) {
    ranges::small_sort(ranges::subrange(first, last));
}

}  // namespace std

#define sort small_sort

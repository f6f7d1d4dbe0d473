#include "server/replication/event_log.hpp"

#include <algorithm>

namespace tumble::server {

void EventLog::assign(std::span<const Event> events, const std::function<PlayerId(BodyId)>& owner_of) {
    events_ = events;
    begins_.clear();
    ends_.clear();
    singles_.clear();
    numbers_.recycle();
    for (std::uint32_t place = 0; place < events.size(); ++place) {
        const Event& event = events[place];
        if (event.kind == EventKind::ContactBegin || event.kind == EventKind::TriggerEnter) {
            const Contact contact{
                numbers_.take(), slot_of(event.a), slot_of(event.b),  event.kind == EventKind::TriggerEnter,
                event.impulse,   event.tick,       owner_of(event.a), owner_of(event.b)};
            open_[{event.a, event.b}] = contact;
            begins_.push_back({place, contact});
        } else if (event.kind != EventKind::ContactEnd && event.kind != EventKind::TriggerExit) {
            singles_.push_back(place);
        } else if (const auto closed = open_.extract({event.a, event.b})) {
            numbers_.give_back(closed.mapped().number);
            ends_.push_back({place, closed.mapped()});
        }
    }
    std::ranges::sort(begins_, {}, [](const Item& item) { return std::pair(-item.contact.impulse, item.event); });
}

}  // namespace tumble::server

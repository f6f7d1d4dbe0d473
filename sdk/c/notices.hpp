#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <tumble.h>

#include "protocol/json/lines.hpp"
#include "sdk/core/client.hpp"

namespace tumble::capi {

/// Collects the calls of a client's handlers during one poll into a list of notices.
class Notices {
public:
    /// Takes over the client's handlers, which must not be called once this is gone.
    void listen_to(Client& client);

    /// Records what is needed to write the JSON of a command's result when it arrives.
    void expect(RequestId request, json::Label label, Answer answer);

    void clear() { entries_.clear(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    /// The notice's strings last until the list changes.
    [[nodiscard]] TumbleNotice at(std::size_t index) const;

private:
    struct Entry {
        TumbleNotice fields;
        std::string name, text, json;
    };

    struct PendingCommand {
        json::Label label;
        Answer answer = Answer::None;
    };

    void add_body(std::int32_t kind, const ReplicaBody& body);
    void add_result(RequestId request, const CommandResult& result);
    void add_event(const Event& event);
    void add_worlds(const WorldList& list);

    json::Names names_;
    std::vector<Entry> entries_;
    std::unordered_map<RequestId, PendingCommand> pending_;
};

}  // namespace tumble::capi

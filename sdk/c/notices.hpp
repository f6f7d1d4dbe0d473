#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <tumble.h>

#include "protocol/json/lines.hpp"
#include "protocol/json/write.hpp"
#include "sdk/core/client.hpp"
#include "sdk/core/predict/basics.hpp"

namespace tumble::capi {

/// A record as a JSON object. Unlike json::to_text(), it keeps the record's own keys that have their defaults.
template <reflect::Record T>
std::string every_key(const T& record) {
    std::string text = "{";
    reflect::for_each_field<T>([&](const auto& field) { json::write_key(text, field.name, record.*field.member); });
    return text + '}';
}

/// Whether the client's world was joined with prediction. Its events then come from the predictor.
bool joined_to_predict(const Client& client);

/// Collects the calls of a client's handlers during one poll into a list of notices.
class Notices {
public:
    /// Takes over the client's handlers, which must not be called once this is gone.
    void listen_to(Client& client);

    /// Records what is needed to write the JSON of a command's result when it arrives.
    void expect(RequestId request, json::Label label, Answer answer);

    /// TUMBLE_NOTICE_CLOSED stays last: the event goes before it, or is dropped if an earlier poll gave it.
    void add_predicted(const predict::PredictedEvent& predicted);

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

    void add_body(std::int32_t kind, const ReplicaBody& body, std::int32_t change = 0);
    void add_result(RequestId request, const CommandResult& result);
    void add_event(const Event& event);
    void add_event(const ControlEvent& event);
    void add_json(std::int32_t kind, std::string text, Tick tick = 0);
    void add_worlds(const WorldList& list);

    json::Names names_;
    std::vector<Entry> entries_;
    bool closed_ = false;
    std::unordered_map<RequestId, PendingCommand> pending_;
};

}  // namespace tumble::capi

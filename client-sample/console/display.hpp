#pragma once

#include <string>
#include <string_view>

#include "sdk/core/client.hpp"

/// What the console shows to people. Each result is whole lines, with the server's text escaped.
namespace tumble::console {

/// The full help of the command that `topic` names, or else the overview.
std::string help_text(std::string_view topic);

std::string body_table(const Client& client);
std::string joint_table(const Client& client);
/// What a query found.
std::string answer_text(const Replica& replica, const CommandResult& result);
std::string body_details(const Client& client, const ReplicaBody& body);
std::string event_text(const Replica& replica, const Event& event);
std::string event_text(const Replica& replica, const ControlEvent& event);
std::string value_table(const Replica& replica);
std::string value_text(const KeyValue& entry);
std::string message_text(const Custom& message);
std::string world_text(const WorldInfo& world);
std::string status_text(const WorldStatus& status);
std::string client_table(const ClientList& list);
std::string statistics_text(const Client& client, const Statistics& statistics);

}  // namespace tumble::console

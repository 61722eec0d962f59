// A base for sessions that change a little of another.
#pragma once

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

class ForwardingSession : public Session {
 public:
  explicit ForwardingSession(Session& inner) : inner_(inner) {}

  kcv::Store& store() override { return inner_.store(); }
  Directory& directory() override { return inner_.directory(); }
  const types::Registry& types() override { return inner_.types(); }
  Screen* screen() override { return inner_.screen(); }
  Session& unscreened() override { return inner_.unscreened(); }
  graph::Byline byline() override { return inner_.byline(); }
  graph::Stamp stamp() override { return inner_.stamp(); }
  graph::GuidMaker guid_maker() override { return inner_.guid_maker(); }
  bool knows_time_zone(std::string_view name) override { return inner_.knows_time_zone(name); }
  bool matches_pattern(std::string_view pattern, std::string_view text) override {
    return inner_.matches_pattern(pattern, text);
  }
  bool attempt(Contention contention, const std::function<bool()>& steps) override {
    return inner_.attempt(contention, steps);
  }
  bool still_holds(const kcv::ReadSet& reads) override { return inner_.still_holds(reads); }
  kcv::ChangeId next_change() override { return inner_.next_change(); }
  bool is_last_change(kcv::ChangeId id) override { return inner_.is_last_change(id); }
  void note_events(std::span<const graph::Event> events) override { inner_.note_events(events); }

 private:
  Session& inner_;
};

}  // namespace metagraph::catalog

#include "metagraph/catalog/subscriptions.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/text.h"
#include "metagraph/catalog/events.h"
#include "metagraph/graph/cells.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Position;
using kcv::StoreId;

constexpr Bytes kKey = "subscriptions";

std::string encode(const Subscription& subscription) {
  std::string out;
  put_signed(out, subscription.position);
  put_sized(out, subscription.owner);
  for (const auto* names : {&subscription.types, &subscription.actions}) {
    put_varint(out, names->size());
    for (const std::string& name : *names) put_sized(out, name);
  }
  return out;
}

Subscription decode(const kcv::Cell& cell) {
  ByteReader reader(cell.value);
  Subscription subscription{std::string(cell.column)};
  subscription.position = reader.signed_varint();
  subscription.owner = reader.sized();
  for (auto* names : {&subscription.types, &subscription.actions}) {
    for (std::uint64_t left = reader.varint(); left > 0; --left)
      names->emplace_back(reader.sized());
  }
  return subscription;
}

// A subscription's cell as one snapshot shows it.
class Reading {
 public:
  Reading(Session& session, std::string_view name) : name_(name), reads_(session.store(), arena_) {
    const kcv::SliceQuery query = graph::one_cell({kKey, name}, arena_);
    cells_ = reads_.read(StoreId::System, {&query, 1})[0];
  }

  bool exists() const { return !cells_.empty(); }
  const kcv::ReadSet& reads() const { return reads_; }

  Subscription require() const {
    if (exists()) return decode(cells_[0]);
    throw Error(Code::SubscriptionNotFound,
                cat("subscription ", in_quotes(name_), " does not exist"),
                "Create it with metagraph.subscribe().");
  }

 private:
  std::string_view name_;
  Arena arena_;
  kcv::ReadSet reads_;
  kcv::Slice cells_;
};

// Waits for whoever else is moving the subscription, and returns it as they left it.
Subscription lock(Session& session, std::string_view name, const OwnerCheck& check) {
  for (;;) {
    const Reading reading(session, name);
    Subscription subscription = reading.require();
    check(subscription);
    if (session.attempt(Contention::Fair, [&] {
          const kcv::Lock cell{{kKey, name}, kcv::LockMode::Edit};
          session.store().lock(StoreId::System, {&cell, 1});
          return session.still_holds(reading.reads());
        })) {
      return subscription;
    }
  }
}

void move_to(Session& session, Subscription& subscription, Position position) {
  if (position <= subscription.position) return;
  subscription.position = position;
  const std::string value = encode(subscription);
  session.store().mutate(StoreId::System, {.put = {{{kKey, subscription.name}, value}}}, 0);
}

void normalise_filters(Subscription& subscription, const types::Registry& types) {
  for (const std::string& type : subscription.types) {
    types.require(type, types::Category::Entity, Code::UnknownEntityType);
  }
  const std::vector<std::string_view> known = action_names();
  for (std::string& action : subscription.actions) {
    const auto found = std::ranges::find_if(
        known, [&](std::string_view name) { return equal_ignoring_case(name, action); });
    if (found == known.end()) {
      throw Error(Code::InvalidParameters, cat("the feed has no action ", in_quotes(action)),
                  types::did_you_mean(action, known));
    }
    action = *found;
  }
  for (auto* names : {&subscription.types, &subscription.actions}) {
    std::ranges::sort(*names);
    names->erase(std::unique(names->begin(), names->end()), names->end());
  }
}

Position read_filtered(Session& session, const Subscription& subscription, std::int64_t limit,
                       const EntryVisitor& visit) {
  std::unordered_set<graph::Symbol> types;
  for (const std::string& name : subscription.types) {
    types.insert(session.types().symbols().find(name));
    if (const types::Type* type = session.types().find(name)) {
      for (const types::Type* subtype : type->descendants) types.insert(subtype->symbol);
    }
  }
  return read_feed(session, subscription.position, limit, [&](const Entry& entry) {
    const graph::Event& event = entry.event;
    return (types.empty() || (event.is_about_entity() && types.contains(event.type))) &&
           (subscription.actions.empty() ||
            std::ranges::count(subscription.actions, name_of(event.action)) > 0) &&
           visit(entry);
  });
}

}  // namespace

Position subscribe(Session& session, Subscription subscription, std::optional<Position> after) {
  const std::string& name = subscription.name;
  if (name.empty() || name.size() > kLongestSubscriptionName) {
    throw Error(Code::BadRequest, cat("the subscription name ", in_quotes(name), " is not 1 to ",
                                      kLongestSubscriptionName, " bytes long"));
  }
  normalise_filters(subscription, session.types());
  for (;;) {
    if (const Reading reading(session, name); reading.exists()) {
      subscription.position = reading.require().position;
      if (encode(reading.require()) == encode(subscription)) return subscription.position;
      throw Error(Code::SubscriptionExists,
                  cat("subscription ", in_quotes(name), " exists, with another owner or filter"));
    }
    const graph::Bounds bounds = graph::read_bounds(session.store());
    subscription.position = after.value_or(bounds.last.position);
    require_kept(bounds, subscription.position);
    require_given(bounds, subscription.position);
    const std::string value = encode(subscription);
    const kcv::Entry entry{{kKey, name}, value};
    if (session.attempt(Contention::Fair, [&] {
          return session.store().claim(StoreId::System, {&entry, 1}, session.next_change());
        })) {
      return subscription.position;
    }
  }
}

std::vector<Subscription> list_subscriptions(Session& session) {
  Arena arena;
  std::vector<Subscription> all;
  for (const kcv::Cell& cell :
       kcv::read_slice(session.store(), StoreId::System, {kKey, {}, kcv::past_the_end()}, arena)) {
    all.push_back(decode(cell));
  }
  return all;
}

void unsubscribe(Session& session, std::string_view name, const OwnerCheck& check) {
  lock(session, name, check);
  session.store().mutate(StoreId::System, {.erased = {{kKey, name}}}, 0);
}

void peek(Session& session, std::string_view name, const OwnerCheck& check, std::int64_t limit,
          const EntryVisitor& visit) {
  const Subscription subscription = Reading(session, name).require();
  check(subscription);
  read_filtered(session, subscription, limit, visit);
}

void consume(Session& session, std::string_view name, const OwnerCheck& check, std::int64_t limit,
             const EntryVisitor& visit) {
  // A consumer that polls an idle feed must not write, and a lock is a write.
  const Subscription seen = Reading(session, name).require();
  check(seen);
  if (seen.position >= graph::read_bounds(session.store()).last.position) return;
  Subscription subscription = lock(session, name, check);
  move_to(session, subscription, read_filtered(session, subscription, limit, visit));
}

Position acknowledge(Session& session, std::string_view name, const OwnerCheck& check,
                     Position position) {
  Subscription subscription = lock(session, name, check);
  require_given(graph::read_bounds(session.store()), position);
  move_to(session, subscription, position);
  return subscription.position;
}

}  // namespace metagraph::catalog

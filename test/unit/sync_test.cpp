// Random syncs against a model of what they should leave, and random edits undone again.

#include "metagraph/catalog/sync.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "memory_session.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/labels.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/revert.h"
#include "metagraph/catalog/tagging.h"
#include "metagraph/catalog/verify.h"
#include "metagraph/graph/tag_sheet.h"

namespace metagraph::catalog {
namespace {

constexpr int kNodes = 8;

constexpr std::string_view kTypes = R"({
  "entityDefs": [{"name": "node", "superTypes": ["Asset"], "attributeDefs": [
    {"name": "parts", "typeName": "array<node>", "cardinality": "SET", "isOptional": true,
     "constraints": [{"type": "ownedRef"}]}]}],
  "classificationDefs": [{"name": "Mark"}],
  "relationshipDefs": [
    {"name": "pipe", "relationshipCategory": "ASSOCIATION", "propagateTags": "ONE_TO_TWO",
     "endDef1": {"type": "node", "name": "next", "cardinality": "SET"},
     "endDef2": {"type": "node", "name": "previous", "cardinality": "SET"}}]})";

constexpr std::array kScopes{Scope{"one", "a"}, Scope{"one", "b"}, Scope{"two"}};

using Facts = std::set<std::string>;

// Two rows a batch, so that a few rows make many batches and refer to later ones.
class Rows final : public LoadSource {
 public:
  Rows(MemorySession& session, std::vector<std::string> texts)
      : session_(session), texts_(std::move(texts)) {}

  std::vector<Row> next_batch() override {
    batch_start_ = next_;
    std::vector<Row> rows;
    for (; next_ < texts_.size() && rows.size() < 2; ++next_) {
      rows.push_back({static_cast<std::int64_t>(next_) + 1, [&text = texts_[next_]](Arena& arena) {
                        return formats::read_document(json::parse(text, arena));
                      }});
    }
    return rows;
  }
  void set_aside() override { first_aside_ = std::min(first_aside_, batch_start_); }
  void rewind(Batches /*batches*/) override { next_ = first_aside_; }
  void with_session(const std::function<void(Session&)>& work) override { work(session_); }

 private:
  MemorySession& session_;
  std::vector<std::string> texts_;
  std::size_t next_ = 0;
  std::size_t batch_start_ = 0;
  std::size_t first_aside_ = SIZE_MAX;
};

std::string reference(int node) {
  return cat(R"({"typeName": "node", "uniqueAttributes": {"qualifiedName": "n)", node, "\"}}");
}

std::string document(int node, std::string_view more) {
  return cat(R"({"typeName": "node", "attributes": {"name": "n", "qualifiedName": "n)", node, '"',
             more, "}}");
}

class RandomSyncs : public testing::TestWithParam<unsigned> {
 protected:
  struct Crawl {
    std::vector<std::string> rows;
    Facts facts;
  };

  RandomSyncs() { session.define(kTypes); }
  void TearDown() override {
    verify(session, [](const Fault& fault) { ADD_FAILURE() << fault.message; });
  }

  int pick(std::size_t count) { return static_cast<int>(random() % count); }

  // It sends every node that it refers to, and each edge from either end.
  Crawl random_crawl() {
    std::vector<int> nodes;
    for (int node = 0; node < kNodes; ++node) {
      if (pick(2) == 0) nodes.push_back(node);
    }
    std::ranges::shuffle(nodes, random);
    Crawl crawl;
    for (const int node : nodes) {
      crawl.facts.insert(cat('n', node));
      std::string more;
      if (pick(2) == 0) {
        more = R"(, "owner": "etl")";
        crawl.facts.insert(cat('n', node, " owned by etl"));
      }
      for (const bool forward : {false, true}) {
        if (pick(2) == 0) continue;
        const int other = nodes[pick(nodes.size())];
        more += cat(forward ? R"(, "next": [)" : R"(, "previous": [)", reference(other), ']');
        crawl.facts.insert(cat('n', forward ? node : other, " r:pipe n", forward ? other : node));
      }
      crawl.rows.push_back(document(node, more));
    }
    return crawl;
  }

  SyncReport run(const Scope& scope, const Crawl& crawl) {
    Rows rows(session, crawl.rows);
    return sync(rows, {scope, 100}, omissions);
  }

  std::vector<graph::Record> active_records(graph::Workspace& graph) {
    std::vector<graph::Record> records;
    for (const graph::VertexId& id : session.directory().list(node_type().symbol, {}, SIZE_MAX)) {
      if (!graph.record(id).deleted) records.push_back(graph.record(id));
    }
    return records;
  }

  const types::Type& node_type() { return session.types().require("node"); }

  // What is active, by name. The `details` are guids, extras and direct tags.
  Facts facts(bool details) {
    Arena arena;
    graph::Workspace graph(session.store(), arena);
    graph::TagSheet tags(graph);
    const auto name = [&](const graph::VertexId& id) {
      return cat(qualified_name(node_type(), graph.record(id)).value(),
                 details ? id.first_guid.to_string() : "");
    };
    Facts found;
    for (const graph::Record& record : active_records(graph)) {
      found.insert(cat(name(record.id), details ? hex_of(record.extras) : ""));
      if (const auto owner = text_of(node_type().attribute("owner"), record)) {
        found.insert(cat(name(record.id), " owned by ", *owner));
      }
      for (const graph::Edge* edge : graph.edges({record.id})) {
        if (graph.record(edge->from).deleted) continue;
        found.insert(cat(name(edge->from), ' ', session.types().symbols().name(edge->label), ' ',
                         name(edge->to), details ? edge->guid.to_string() : ""));
      }
      for (const graph::TagId& tag : tags.tags_of(record.id)) {
        if (details && tag.source == record.id) found.insert(cat(name(record.id), " tagged"));
      }
    }
    return found;
  }

  void random_call() {
    Arena arena;
    graph::Workspace graph(session.store(), arena);
    const std::vector<graph::Record> records = active_records(graph);
    const int kind = records.empty() ? 0 : pick(8);
    if (kind < 2) {
      run(kScopes.at(pick(kScopes.size())), random_crawl());
      return;
    }
    const std::array guid{records[pick(records.size())].guid};
    const std::string other = cat('"', records[pick(records.size())].guid.to_string(), '"');
    const std::array patches{cat(R"({"owner": "o)", pick(3), R"(", "next": [)", other, "]}"),
                             cat(R"({"parts": [)", other, "]}"),
                             cat(R"({"qualifiedName": "r)", session.last_change, "\"}")};
    const TagInput tag{.type_name = "Mark"};
    if (kind < 5) {
      patch(session, guid[0], formats::read_patch(session.parse(patches.at(kind - 2))), omissions,
            arena);
    } else if (kind == 5) {
      delete_entities(session, guid, arena);
    } else if (kind == 6) {
      const std::string label = cat('l', pick(3));
      edit_labels(session, guid[0], std::array{std::string_view(label)}, ExtrasEdit::Replace,
                  arena);
    } else if (tag_entities(session, guid, {&tag, 1}, Expecting::Anything, omissions) == 0) {
      untag_entities(session, guid, "Mark", {});
    }
  }

  std::mt19937 random{GetParam()};
  MemorySession session;
  Omissions omissions;
};

TEST_P(RandomSyncs, TheCatalogIsWhatTheScopesLastSent) {
  std::array<Crawl, kScopes.size()> last;
  for (int round = 0; round < 40; ++round) {
    const int scope = pick(kScopes.size());
    last.at(scope) = random_crawl();
    run(kScopes.at(scope), last.at(scope));
    Facts sent;
    for (const Crawl& crawl : last) sent.insert(crawl.facts.begin(), crawl.facts.end());
    ASSERT_EQ(facts(false), sent) << "in round " << round;
    const int again = pick(kScopes.size());
    ASSERT_EQ(run(kScopes.at(again), last.at(again)).change, std::nullopt) << "in round " << round;
  }
}

TEST_P(RandomSyncs, RevertsRetraceEveryStep) {
  struct Call {
    Facts before;
    kcv::ChangeId change;
  };
  // With 1, each batch of a sync is undone on its own.
  const std::size_t events_per_plan = GetParam() % 2 == 0 ? kEventsPerUndo : 1;
  std::vector<Call> calls;
  while (calls.size() < 30) {
    Facts before = facts(true);
    const kcv::ChangeId last = session.last_change;
    random_call();
    if (session.last_change > last) calls.push_back({std::move(before), session.last_change});
  }
  // The second time round undoes the reverts.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Call> reverts;
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      Facts before = facts(true);
      const RevertReport report = revert(session, call->change, events_per_plan);
      ASSERT_EQ(report.conflict_count, 0)
          << "change " << call->change << ", part \"" << report.conflicts[0].part << "\", reason "
          << static_cast<int>(report.conflicts[0].reason);
      ASSERT_EQ(facts(true), call->before) << "change " << call->change;
      if (report.change) reverts.push_back({std::move(before), *report.change});
    }
    calls = std::move(reverts);
  }
}

TEST_P(RandomSyncs, RevertsInAnyOrderKeepTheCatalogSound) {
  const kcv::ChangeId first = session.last_change + 1;
  while (session.last_change < first) random_call();
  for (int round = 0; round < 40; ++round) {
    random_call();
    const kcv::ChangeId change = first + pick(session.last_change - first + 1);
    revert(session, change);
    ASSERT_EQ(revert(session, change).change, std::nullopt) << "change " << change;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomSyncs, testing::Values(1U, 6U, 27U, 106U));

}  // namespace
}  // namespace metagraph::catalog

#include "metagraph/catalog/openlineage_notes.h"

#include "metagraph/base/hash.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/forwarding_session.h"

namespace metagraph::catalog::openlineage {
namespace {

using kcv::StoreId;

// Most events change only times, so the long values have a cell of their own.
constexpr Bytes kHead = "head";
constexpr Bytes kValues = "values";
constexpr std::size_t kLongestValueInHead = 16;

struct Encoded {
  std::string head;
  std::string values;
};

Encoded encode(const Note& note) {
  Encoded out;
  Tick previous = 0;
  for (const auto& [key, fact] : note.facts) {
    checkpoint();
    out.head += static_cast<char>(key.first);
    put_sized(out.head, key.second);
    put_signed(out.head, fact.when.at - std::exchange(previous, fact.when.at));
    put_signed(out.head, fact.when.at - fact.when.origin);
    put_varint(out.head, fact.value.size());
    (fact.value.size() <= kLongestValueInHead ? out.head : out.values) += fact.value;
  }
  return out;
}

// A raw write may have left any number here, and a signed sum must not overflow.
Tick plus(Tick a, std::uint64_t b) { return static_cast<Tick>(static_cast<std::uint64_t>(a) + b); }

void decode(kcv::Slice cells, Note& note) {
  if (cells.empty()) return;
  if (cells.size() != 2) throw_damaged("a note of OpenLineage lacks a cell");
  ByteReader head(cells[0].value);
  ByteReader values(cells[1].value);
  for (Tick at = 0; !head.done();) {
    checkpoint();
    const Note::Key key{Topic{head.byte()}, head.sized()};
    at = plus(at, head.signed_varint());
    const Moment when{at, plus(at, -static_cast<std::uint64_t>(head.signed_varint()))};
    const std::size_t size = head.varint();
    note.facts.emplace_hint(note.facts.end(), key,
                            Fact{when, (size <= kLongestValueInHead ? head : values).take(size)});
  }
}

// Lets other cells go into the attempt that an Editor makes.
class WrappingSession final : public ForwardingSession {
 public:
  using Steps = std::function<bool()>;

  using ForwardingSession::ForwardingSession;

  std::function<bool(const Steps&)> wrap;
  bool has_attempted = false;

  bool attempt(Contention contention, const Steps& steps) override {
    has_attempted = true;
    return ForwardingSession::attempt(contention, [&] { return wrap(steps); });
  }
};

}  // namespace

void Note::offer(Topic topic, Bytes key, const Fact& fact) {
  checkpoint();
  Fact& kept = facts.try_emplace({topic, key}, fact).first->second;
  if (kept < fact) kept = fact;
}

const Fact* Note::find(Topic topic, Bytes key) const {
  const auto found = facts.find({topic, key});
  return found == facts.end() ? nullptr : &found->second;
}

bool Note::note_applied(Bytes key, Bytes hash) {
  return std::exchange(facts[{Topic::Applied, key}].value, hash) != hash;
}

void put_values(std::string& out, const Note& note, Topic topic) {
  for (const auto& [key, fact] : note.about(topic)) {
    put_sized(out, key.second);
    put_sized(out, fact.value);
  }
}

json::Value facets_json(const Note& note, Arena& arena) {
  json::Object facets(arena);
  for (const auto& [key, fact] : note.about(Topic::Facet)) {
    if (!fact.value.empty()) facets.add(key.second, json::parse(fact.value, arena));
  }
  return facets.value();
}

Bytes fingerprint(Bytes bytes, Arena& arena) {
  std::string out;
  put_hash(out, bytes);
  return arena.copy(out);
}

Notebook::Notebook(Session& session, Arena& arena)
    : session_(session), arena_(arena), reads_(session.store(), arena) {}

void Notebook::load(std::span<const NoteName> names) {
  std::vector<Page*> wanted;
  std::vector<kcv::SliceQuery> queries;
  for (const auto& [subject, name] : names) {
    checkpoint();
    if (pages_.contains({subject, name})) continue;
    const Bytes key =
        arena_.copy(cat("openlineage ", static_cast<char>(subject), fingerprint(name, arena_)));
    Page page{key, {}, {std::pmr::map<Note::Key, Fact>(&arena_)}};
    wanted.push_back(
        &pages_.emplace(NoteName(subject, arena_.copy(name)), std::move(page)).first->second);
    queries.push_back({key, {}, kcv::past_the_end()});
  }
  const std::vector<kcv::Slice> slices = reads_.read(StoreId::System, queries);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    decode(wanted[i]->stored = slices[i], wanted[i]->note);
  }
}

Note& Notebook::note(Subject subject, std::string_view qualified_name) {
  const NoteName name(subject, qualified_name);
  if (const auto found = pages_.find(name); found != pages_.end()) return found->second.note;
  load({&name, 1});
  return pages_.at(name).note;
}

struct Notebook::Changes {
  std::vector<kcv::Lock> locks;
  std::vector<kcv::Entry> claimed;
  kcv::Mutation rest;

  bool empty() const { return claimed.empty() && rest.put.empty(); }
};

Notebook::Changes Notebook::changes() const {
  Changes changes;
  for (const auto& [name, page] : pages_) {
    const auto [head, values] = encode(page.note);
    if (page.stored.empty()) {
      if (head.empty()) continue;
      changes.claimed.push_back({{page.key, kHead}, arena_.copy(head)});
      changes.claimed.push_back({{page.key, kValues}, arena_.copy(values)});
      continue;
    }
    std::vector<kcv::Entry>& put = changes.rest.put;
    const std::size_t before = put.size();
    if (head != page.stored[0].value) put.push_back({{page.key, kHead}, arena_.copy(head)});
    if (values != page.stored[1].value) put.push_back({{page.key, kValues}, arena_.copy(values)});
    changes.locks.push_back(
        {{page.key, kHead}, put.size() > before ? kcv::LockMode::Exclusive : kcv::LockMode::Link});
  }
  return changes;
}

// Notes are locked and claimed before anything of the graph, so no two writers wait in a circle.
bool Notebook::write_around(const Changes& changes, const std::function<bool()>& steps) {
  kcv::Store& store = session_.store();
  store.lock(StoreId::System, changes.locks);
  if (!session_.still_holds(reads_)) return false;
  // A claim that is lost takes its cells back by their change id, so it needs one of its own.
  if (!changes.claimed.empty() &&
      !store.claim(StoreId::System, changes.claimed, session_.next_change())) {
    return false;
  }
  if (steps()) {
    store.mutate(StoreId::System, changes.rest, 0);
    return true;
  }
  kcv::Mutation undo;
  for (const kcv::Entry& entry : changes.claimed) undo.erased.push_back(entry.at);
  store.mutate(StoreId::System, undo, 0);
  return false;
}

void Notebook::write(Session& session, Arena& arena,
                     const std::function<void(Editor&, Notebook&)>& plan) {
  for (;;) {
    WrappingSession wrapping(session);
    Editor editor(wrapping, arena);
    Notebook notebook(session, arena);
    plan(editor, notebook);
    const Changes changes = notebook.changes();
    wrapping.wrap = [&](const auto& steps) { return notebook.write_around(changes, steps); };
    if (!editor.commit(graph::Origin::Entities)) continue;
    if (wrapping.has_attempted || changes.empty()) return;
    const auto graph_holds = [&] { return session.still_holds(editor.graph().reads_to_check()); };
    if (wrapping.attempt(Contention::Fair, graph_holds)) return;
  }
}

}  // namespace metagraph::catalog::openlineage

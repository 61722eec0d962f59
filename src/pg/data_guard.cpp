#include "metagraph/pg/data_guard.h"

#include <algorithm>
#include <unordered_map>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/data_bans.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tenant_schema.h"

namespace metagraph::pg {
namespace {

// A tenant that tracks schemas and has a policy on data.
struct Guard {
  Tracked tracked;
  Policies policies;  // Read when they are first needed.
};

struct TenantsBans {
  Guard* guard;
  std::optional<std::vector<Ban>> bans;  // Likewise.
};

using GuardedRelation = std::vector<TenantsBans>;

// Any call of the server may bring an invalidation, so a check holds its own pointers.
struct Memory {
  Oid tracking_map = InvalidOid;
  std::vector<Guard> guards;
  std::unordered_map<Oid, std::shared_ptr<GuardedRelation>> relations;
  std::unordered_multimap<Oid, Oid> relatives;  // To the relations whose bans depend on each.
};

std::shared_ptr<Memory>& remembered() {
  static auto* const memory = new std::shared_ptr<Memory>;
  return *memory;
}

// What was read while this changed is used once, and not remembered.
std::uint64_t invalidations = 0;
bool is_guarding = false;
ExecutorCheckPerms_hook_type previous_hook = nullptr;

void forget_all(Datum /*argument*/, int /*cache*/, uint32 /*hash*/) {
  ++invalidations;
  remembered().reset();
}

void forget_relation(Datum /*argument*/, Oid relation) {
  ++invalidations;
  Memory* memory = remembered().get();
  if (memory == nullptr) return;
  if (relation == InvalidOid || relation == memory->tracking_map) return remembered().reset();
  const auto [first, last] = memory->relatives.equal_range(relation);
  for (auto each = first; each != last; ++each) memory->relations.erase(each->second);
  memory->relatives.erase(first, last);
}

// Those of any schema. It takes no lock.
std::vector<Oid> tables_called(const char* name) {
  List* found = guarded([&] {
    List* ids = NIL;
    CatCList* rows = SearchSysCacheList1(RELNAMENSP, CStringGetDatum(name));
    for (int i = 0; i < rows->n_members; ++i) {
      ids = lappend_oid(ids,
                        reinterpret_cast<Form_pg_class>(GETSTRUCT(&rows->members[i]->tuple))->oid);
    }
    ReleaseSysCacheList(rows);
    return ids;
  });
  std::vector<Oid> tables(list_length(found));
  for (int i = 0; Oid & table : tables) table = list_nth_oid(found, i++);
  return tables;
}

// Anybody could have made a table of that name, and the extension's schema may have another one.
Oid find_tracking_map() {
  const Oid extension = guarded([] { return get_extension_oid("metagraph", true); });
  if (extension == InvalidOid) return InvalidOid;
  for (const Oid table : tables_called("tracking_map")) {
    if (guarded([&] { return getExtensionOfObject(RelationRelationId, table); }) == extension) {
      return table;
    }
  }
  return InvalidOid;
}

std::shared_ptr<Memory> recall() {
  if (remembered()) return remembered();
  const std::uint64_t before = invalidations;
  const auto memory = std::make_shared<Memory>(Memory{find_tracking_map()});
  // A database without a policy on data never waits for that table.
  if (memory->tracking_map != InvalidOid && !tables_called("data_guard").empty()) {
    guarded(InvalidateCatalogSnapshot);
    for (Tracked& tracked : all_tracked_in(memory->tracking_map)) {
      if (has_data_guard(TenantNames(tracked.tenant)))
        memory->guards.push_back({std::move(tracked)});
    }
  }
  if (invalidations == before) remembered() = memory;
  return memory;
}

void forget_with(Memory& memory, Oid id, const std::set<Oid>& relatives) {
  for (const Oid relative : relatives) {
    const auto [first, last] = memory.relatives.equal_range(relative);
    if (std::none_of(first, last, [&](const auto& each) { return each.second == id; })) {
      memory.relatives.emplace(relative, id);
    }
  }
}

std::shared_ptr<GuardedRelation> recall(Memory& memory, Oid id) {
  if (const auto known = memory.relations.find(id); known != memory.relations.end()) {
    return known->second;
  }
  const std::uint64_t before = invalidations;
  const std::set<Oid> family = family_of(id);
  auto relation = std::make_shared<GuardedRelation>();
  // One that inherits from a tracked table has only rows of its own.
  const bool is_temporary = guarded([&] { return get_rel_persistence(id); }) == RELPERSISTENCE_TEMP;
  for (Guard& guard : memory.guards) {
    if (!is_temporary && may_have_bans(guard.tracked, id, family)) relation->push_back({&guard});
  }
  if (invalidations != before) return relation;
  forget_with(memory, id, family);
  return memory.relations[id] = relation;
}

std::vector<Ban> recall_bans(Memory& memory, const Guard& guard, Oid id) {
  const std::uint64_t before = invalidations;
  Bans bans = read_bans(guard.tracked, id);
  if (invalidations != before) memory.relations.erase(id);
  forget_with(memory, id, bans.consulted);
  return std::move(bans.list);
}

// The check of a foreign key runs as the table's owner, and must work whoever that is. The mode
// alone does not tell, since the triggers of a cascade run in it too.
bool is_foreign_key_check(Oid relation) {
  return InNoForceRLSOperation() && guarded([&] {
           HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
           if (!HeapTupleIsValid(row)) return false;
           const Oid owner = reinterpret_cast<Form_pg_class>(GETSTRUCT(row))->relowner;
           ReleaseSysCache(row);
           return owner == GetUserId();
         });
}

// A role that no policy concerns never pays for reading the tenant's types and entities.
bool concerns_data_of(Guard& guard, Oid role) {
  if (!guard.policies) guard.policies = latest_policies(guard.tracked.tenant);
  return std::ranges::any_of(*guard.policies, [&](const catalog::Policy& policy) {
    return policy.is_on_data() && concerns(policy, role);
  });
}

bool is_read(const Ban& ban, const Bitmapset* columns) {
  const auto has = [&](int column) {
    return bms_is_member(column - FirstLowInvalidHeapAttributeNumber, columns);
  };
  return ban.column == 0 || has(ban.column) || has(InvalidAttrNumber);  // The last is a whole row.
}

// `use` is an entry of a range table, or from PostgreSQL 16 on of the list beside it.
template <typename Use>
bool may_read(const Use& use, bool raises) {
  if ((use.requiredPerms & ACL_SELECT) == 0) return true;
  const Oid role = use.checkAsUser != InvalidOid ? use.checkAsUser : GetUserId();
  if (guarded([&] { return superuser_arg(role); })) return true;
  const std::shared_ptr<Memory> memory = recall();
  if (memory->guards.empty() || is_foreign_key_check(use.relid)) return true;
  const std::shared_ptr<GuardedRelation> relation = recall(*memory, use.relid);
  for (auto& [guard, bans] : *relation) {
    if (!bans && !concerns_data_of(*guard, role)) continue;
    if (!bans) bans = recall_bans(*memory, *guard, use.relid);
    for (const Ban& ban : *bans) {
      if (!is_read(ban, use.selectedCols) || !concerns(*ban.policy, role)) continue;
      if (!raises) return false;
      throw Error(
          Code::AccessDenied, cat("permission denied for ", ban.object, ": ", ban.reason),
          cat("The policy belongs to tenant ", in_quotes(guard->tracked.tenant), " of metagraph."));
    }
  }
  return true;
}

template <typename Use>
bool may_read_all(const List* uses, bool raises) {
  if (is_in_session()) return true;
  // A transaction that has its locks already would otherwise not hear of a new tag.
  AcceptInvalidationMessages();
  if (remembered() && remembered()->guards.empty()) return true;
  return at_border([&] {
    return std::ranges::all_of(items<Use>(uses),
                               [&](const Use* use) { return may_read(*use, raises); });
  });
}

#if PG_VERSION_NUM < 160000
bool check_permissions(List* range_table, bool raises) {
  return (previous_hook == nullptr || previous_hook(range_table, raises)) &&
         may_read_all<RangeTblEntry>(range_table, raises);
}
#else
bool check_permissions(List* range_table, List* permissions, bool raises) {
  return (previous_hook == nullptr || previous_hook(range_table, permissions, raises)) &&
         may_read_all<RTEPermissionInfo>(permissions, raises);
}
#endif

}  // namespace

void guard_data() {
  is_guarding = true;
  at_border([] { remembered(); });  // So that the callbacks never allocate.
  previous_hook = std::exchange(ExecutorCheckPerms_hook, check_permissions);
  CacheRegisterRelcacheCallback(forget_relation, 0);
  CacheRegisterSyscacheCallback(NAMESPACEOID, forget_all, 0);
  // The triggers of tracking come with the first tracked schema, and last in a restore.
  CacheRegisterSyscacheCallback(EVENTTRIGGEROID, forget_all, 0);
}

bool is_guarding_data() { return is_guarding; }

}  // namespace metagraph::pg

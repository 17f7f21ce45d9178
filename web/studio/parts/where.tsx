// Asks in which browser pages are to be opened.

import { useState } from "preact/hooks";
import { call } from "../server";
import { useLoad } from "../task";
import { bound, type FieldOf } from "./forms";

export function WhereField({
  initial,
}: {
  initial?: { via?: string | null; profile?: string | null } | null;
}) {
  const [where, setWhere] = useState(initial?.profile ? `/${initial.profile}` : (initial?.via ?? ""));
  const profiles = useLoad(() => call("logins", {}), []).value?.profiles ?? [];
  return (
    <label>
      Where it is opened
      <select name="where" {...bound(where, setWhere)}>
        <option value="">In my browser, if that is connected now</option>
        <option value="own">In Tabreel's own browser, with no login</option>
        {profiles.map((profile) => (
          <option key={profile} value={`/${profile}`}>
            With the login {profile}
          </option>
        ))}
      </select>
    </label>
  );
}

export function whereOf(field: FieldOf): { via?: "own"; profile?: string } {
  const where = field("where");
  return where === "own" ? { via: "own" } : { profile: where.slice(1) || undefined };
}

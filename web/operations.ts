// Generated. After changing an operation, run: REGENERATE=1 cargo test -p tabreel generated

export interface Operations {
  status: {
    request: Record<string, unknown>;
    output: { status: "success"; version: string; browsers: Array<{ id: string; name: string; extension_version: string | null }>; own_browser: string | null; own_browser_running: boolean; model: string | null; warnings: Array<{ kind: string; message: string }> };
  };
  list_tabs: {
    request: Record<string, unknown>;
    output: { status: "success"; tabs: Array<{ id: string; title: string; url: string; active: boolean; loading: boolean; discarded: boolean; via: "user" | "own" | "http" | "file" }> };
  };
  read_page: {
    request: { tab?: string; url?: string; file?: string; pages?: number; mode?: "article" | "full" | "outline"; format?: "markdown" | "text"; links?: boolean; strategy?: "three-phase" | "simple"; query?: string; start?: string; end?: string; max_tokens?: number; cursor?: string; via?: "user" | "own" | "http"; timeout?: number; save?: boolean };
    output: { status: "success"; url: string | null; title: string | null; author: string | null; published: string | null; description: string | null; site: string | null; language: string | null; image: string | null; page_type: "article" | "documentation" | "forum" | "product" | "listing" | "collection" | "service" | "chat" | "pdf" | "other"; product?: { name?: string | null; price?: string | null; currency?: string | null; sku?: string | null; availability?: "InStock" | "OutOfStock" | null } | null; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null; complete: boolean; warnings: Array<{ kind: string; message: string }>; next_cursor: string | null; next_page?: string | null; pages?: number | null; via: "user" | "own" | "http" | "file"; strategy_used: "three-phase" | "simple"; extraction_time_ms: number; navigation_time_ms?: number | null };
  };
  extract_records: {
    request: { tab?: string; url?: string; file?: string; ref?: string; pages?: number; cursor?: string; via?: "user" | "own" | "http"; timeout?: number };
    output: { status: "success"; url: string | null; ref: string | null; columns: Array<string>; rows: Array<Record<string, unknown>>; count: number; total: number | null; pages: number; complete: boolean; warnings: Array<{ kind: string; message: string }>; lists: Array<{ ref: string; rows: number; columns: Array<string>; first: string }>; next_cursor: string | null; via: "user" | "own" | "http" | "file" };
  };
  process_chrome_tab: {
    request: { system_prompt?: string; start?: string; end?: string; tabs?: Array<string>; urls?: Array<string>; save?: boolean };
    output: { status: "success"; answer: string; model: string; prompt: string; sources: Array<{ url: string | null; title: string | null; via: "user" | "own" | "http" | "file" }>; parts: number; complete: boolean; warnings: Array<{ kind: string; message: string }>; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null };
  };
  screenshot: {
    request: { tab?: string; url?: string; ref?: string };
    output: { status: "success"; mime_type: string; data: string; via: "user" | "own" | "http" | "file"; warnings: Array<{ kind: string; message: string }> };
  };
  open_tab: {
    request: { url: string; via?: "user" | "own" };
    output: { status: "success"; tab: string; url: string; title: string; via: "user" | "own" | "http" | "file"; warnings: Array<{ kind: string; message: string }> };
  };
  close_tab: {
    request: { tab: string };
    output: { status: "success" };
  };
  find_elements: {
    request: { tab?: string; query?: string; ref?: string };
    output: { status: "success"; tab: string; url: string; title: string; elements: Array<{ ref: string; role: string; name: string; context: string; state?: Array<string>; value?: string | null; options?: Array<string>; chosen?: Array<string>; cut?: string | null; frame?: string | null; size?: Array<number> | null }>; total: number; warnings?: Array<{ kind: string; message: string }> };
  };
  act: {
    request: { tab: string; steps: Array<{ do: "navigate" | "back" | "forward" | "reload" | "click" | "right_click" | "drag" | "fill" | "type" | "select" | "check" | "uncheck" | "hover" | "press" | "scroll" | "upload" | "dialog" | "double_click" | "wait"; ref?: string; value?: string | number | Array<string>; secret?: string; to?: string; by?: Array<number>; at?: Array<number>; modifiers?: Array<string>; append?: boolean; replace?: string }> };
    output: { status: "success"; url?: string | null; title?: string | null; new_tabs?: Array<string>; dialog?: { type: string; message: string } | null; downloads?: Array<string>; files?: Array<string>; messages?: Array<string>; new_elements?: Array<{ ref: string; role: string; name: string; context: string; state?: Array<string>; value?: string | null; options?: Array<string>; chosen?: Array<string>; cut?: string | null; frame?: string | null; size?: Array<number> | null }>; changed_elements?: Array<{ ref: string; role: string; name: string; context: string; state?: Array<string>; value?: string | null; options?: Array<string>; chosen?: Array<string>; cut?: string | null; frame?: string | null; size?: Array<number> | null }>; removed?: number | null; more?: boolean; cut?: string | null; tab_closed?: boolean; warnings?: Array<{ kind: string; message: string }> };
  };
  inspect_tab: {
    request: { tab?: string; only?: "errors" | "console" | "requests"; query?: string; limit?: number; cursor?: string };
    output: { status: "success"; console: Array<{ level: "debug" | "log" | "info" | "warning" | "error"; text: string; url?: string | null; line?: number | null; page?: string | null; time: number }>; requests: Array<{ url: string; method: string | null; status: number | null; type: string; error?: string | null; ms?: number | null; page?: string | null; time: number }>; errors: number; since: string; complete: boolean; notes?: Array<string>; next_cursor?: string | null };
  };
  evaluate: {
    request: { tab: string; expression: string; timeout?: number };
    output: { status: "success"; value: unknown };
  };
  capture_claude_conversation: {
    request: { save?: boolean; with_page?: boolean };
    output: { status: "success"; url: string; title: string; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; domain: string; author: string | null; description: string | null; content_excerpt: string | null; published_date: string | null; image_url: string | null; extra: { page_url: string; page_title: string; message_count: number; exchange_count: number; extraction_method: string; claude_extension_version: string; read_by: string }; turns: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }>; complete: boolean; warnings: Array<{ kind: string; message: string }>; page?: { status: "success"; url: string | null; title: string | null; author: string | null; published: string | null; description: string | null; site: string | null; language: string | null; image: string | null; page_type: "article" | "documentation" | "forum" | "product" | "listing" | "collection" | "service" | "chat" | "pdf" | "other"; product?: { name?: string | null; price?: string | null; currency?: string | null; sku?: string | null; availability?: "InStock" | "OutOfStock" | null } | null; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null; complete: boolean; warnings: Array<{ kind: string; message: string }>; next_cursor: string | null; next_page?: string | null; pages?: number | null; via: "user" | "own" | "http" | "file"; strategy_used: "three-phase" | "simple"; extraction_time_ms: number; navigation_time_ms?: number | null } | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null };
  };
  check_accessibility_permission: {
    request: Record<string, unknown>;
    output: { status: "success"; granted: boolean; needed: boolean; message: string | null; hint: string | null };
  };
  search_library: {
    request: { query?: string; tag?: string; site?: string; source_type?: string; since?: string; until?: string; limit?: number; offset?: number };
    output: { status: "success"; gems: Array<{ id: string; title: string; url: string | null; domain: string | null; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; tags: Array<string>; summary: string | null; complete: boolean; unread?: boolean; created_at: string; updated_at: string; snippet: string; passage?: { text: string; cursor?: string | null; turn?: number | null; heading?: string | null; highlight?: string | null } | null }>; total: number; weak: boolean; warnings: Array<{ kind: string; message: string }> };
  };
  get_gem: {
    request: { id: string; cursor?: string; max_tokens?: number };
    output: { status: "success"; id: string; title: string; url: string | null; domain: string | null; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; tags: Array<string>; summary: string | null; complete: boolean; unread?: boolean; created_at: string; updated_at: string; author: string | null; description: string | null; published: string | null; image: string | null; prompt?: string | null; sources: Array<string>; enrichment: { tags: Array<string>; summary: string; provider: string; model: string; enriched_at: string } | null; extra: Record<string, unknown>; highlights?: Array<{ id: string; text: string; note: string | null; created_at: string }>; pictures?: Array<string>; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; next_cursor: string | null };
  };
  list_changes: {
    request: { watch?: string; since?: string };
    output: { status: "success"; watches: Array<{ name: string; url: string; checked_at: string | null; outcome: "first" | "same" | "changed" | "passed" | "failed" | null }>; changes: Array<{ watch: string; outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> }>; total: number };
  };
  analyze_page: {
    request: { tab?: string; focus_area?: "forms" | "buttons" | "navigation" | "all" };
    output: { status: "success"; url: string; title: string; forms: Array<{ id: string | null; name: string | null; action: string | null; method: string | null; fields: Array<{ tag: string; text: string; type?: string | null; name?: string | null; id?: string | null; data_testid?: string | null; href?: string | null; required?: boolean | null; disabled?: boolean; options?: Array<string>; more_options?: number | null; frame?: string | null }> }>; buttons: Array<{ tag: string; text: string; type?: string | null; name?: string | null; id?: string | null; data_testid?: string | null; href?: string | null; required?: boolean | null; disabled?: boolean; options?: Array<string>; more_options?: number | null; frame?: string | null }>; navigation: Array<{ tag: string; text: string; type?: string | null; name?: string | null; id?: string | null; data_testid?: string | null; href?: string | null; required?: boolean | null; disabled?: boolean; options?: Array<string>; more_options?: number | null; frame?: string | null }>; dialogs: Array<string>; detected_framework: string | null; warnings: Array<{ kind: string; message: string }> };
  };
  analyze_element: {
    request: { tab?: string; ref?: string; element_selector?: string; include_siblings?: boolean; include_parent_chain?: boolean };
    output: { status: "success"; element: { tag: string; text: string; attributes: Record<string, string>; more_attributes?: number | null }; value?: string | null; options?: Array<string>; chosen?: Array<string>; cut?: string | null; locators: Array<{ type: "test_id" | "aria_label" | "name" | "role" | "label" | "form_field" | "id" | "text" | "placeholder" | "selector" | "xpath"; value: string; named?: string | null; attribute?: string | null; confidence: number; stability: "low" | "medium" | "high"; reasoning: string }>; within?: string | null; frame?: string | null; stability_assessment: { score: number; grade: string; factors: Array<string>; recommendation: string }; parent_context?: string | null; siblings?: Array<{ tag: string; text: string; attributes: Record<string, string>; more_attributes?: number | null }> | null };
  };
  generate_locators: {
    request: { tab?: string; description?: string; ref?: string; element_selector?: string };
    output: { status: "success"; description: string; locators: Array<{ type: "test_id" | "aria_label" | "name" | "role" | "label" | "form_field" | "id" | "text" | "placeholder" | "selector" | "xpath"; value: string; named?: string | null; attribute?: string | null; confidence: number; stability: "low" | "medium" | "high"; reasoning: string }>; within?: string | null; frame?: string | null; stability_assessment: { score: number; grade: string; factors: Array<string>; recommendation: string } };
  };
  suggest_step: {
    request: { action_type: string; description?: string; value?: string; tab?: string; ref?: string; element_selector?: string };
    output: { status: "success"; suggested_step: unknown };
  };
  validate_script: {
    request: { script: string };
    output: { status: "success"; valid: boolean; file: string; issues: Array<string>; warnings: Array<string>; step_count: number; suggestions: Array<string>; problems: Array<{ severity: "error" | "warning"; line: number; message: string; suggestion: string }> };
  };
  diagnose_failure: {
    request: { script: string; step_index?: number; path?: string; error_message?: string; screenshot_available?: boolean; tab?: string };
    output: { error_type: string; message: string; cause: "in_frame" | "late" | "covered" | "hidden" | "disabled" | "renamed" | "ambiguous" | "gone" | "no_option" | "login_page" | "error_page" | "dialog" | "refused" | "other"; possible_causes: Array<string>; suggested_fixes: Array<{ type: string; description: string; edit: { script: string; operation: "add" | "edit" | "remove"; step_index: number | null; path?: string | null; step_data?: Record<string, unknown> | null }; step_modification?: unknown; new_locators?: unknown }>; page_state_hint: string; step_index: number | null; path: string | null; url: string | null; screenshot: string | null; accept?: string | null };
  };
  get_script: {
    request: { script: string; include_metadata?: boolean };
    output: { status: "success"; script: unknown; metadata?: { step_count: number; has_conditions: boolean; variables_used: Array<string> } | null };
  };
  modify_script: {
    request: { script: string; operation: "add" | "edit" | "remove"; step_index?: number; path?: string; step_data?: Record<string, unknown> };
    output: { status: "success"; success: boolean; step_index: number; path: string; action: string; script_step_count: number };
  };
  list_scripts: {
    request: Record<string, unknown>;
    output: { status: "success"; folder: string; scripts: Array<{ name: string; title: string; description: string; start_url: string; inputs: Array<{ name: string; type: "string" | "number" | "boolean" | "select" | "secret"; description?: string; required: boolean; default?: unknown; options?: Array<string> }>; step_count: number; error?: string | null }> };
  };
  create_script: {
    request: { script: string; start_url: string; inputs?: Record<string, unknown>; steps?: Array<Record<string, unknown>> };
    output: { status: "success"; script: string; file: string; step_count: number; warnings: Array<string> };
  };
  run_script: {
    request: { script: string; inputs?: Record<string, unknown>; via?: "user" | "own"; timeout?: number };
    output: { status: "running" | "passed" | "failed"; outputs: Record<string, unknown>; steps: Array<{ path: string; action: string; title: string; status: "running" | "passed" | "failed"; ms: number; healed: boolean; healed_to?: string | null }>; url: string | null; messages: Array<string>; failure: { error_type: string; message: string; cause: "in_frame" | "late" | "covered" | "hidden" | "disabled" | "renamed" | "ambiguous" | "gone" | "no_option" | "login_page" | "error_page" | "dialog" | "refused" | "other"; possible_causes: Array<string>; suggested_fixes: Array<{ type: string; description: string; edit: { script: string; operation: "add" | "edit" | "remove"; step_index: number | null; path?: string | null; step_data?: Record<string, unknown> | null }; step_modification?: unknown; new_locators?: unknown }>; page_state_hint: string; step_index: number | null; path: string | null; url: string | null; screenshot: string | null; accept?: string | null } | null; files: Array<string>; warnings: Array<{ kind: string; message: string }>; via: "user" | "own" | "http" | "file"; run_id: string; ms: number };
  };
  save_actions: {
    request: { tab: string; script: string; inputs?: Record<string, unknown>; preview?: boolean; leave_out?: Array<number> };
    output: { status: "success"; script: string; file: string; steps: Array<string>; inputs: Array<{ name: string; type: "string" | "number" | "boolean" | "select" | "secret"; description?: string; required: boolean; default?: unknown; options?: Array<string> }>; run: string; preview?: string | null; warnings?: Array<{ kind: string; message: string }> };
  };
  user_tabs: {
    request: Record<string, unknown>;
    output: Array<{ id: string; title: string; url: string; active: boolean; loading: boolean; discarded: boolean; via: "user" | "own" | "http" | "file" }> | null;
  };
  show_page: {
    request: { page: { tab?: string; url?: string; file?: string; pages?: number; mode?: "article" | "full" | "outline"; format?: "markdown" | "text"; links?: boolean; strategy?: "three-phase" | "simple"; query?: string; start?: string; end?: string; max_tokens?: number; cursor?: string; via?: "user" | "own" | "http"; timeout?: number; save?: boolean } };
    output: { card: string; shown: { status: "success"; url: string | null; title: string | null; author: string | null; published: string | null; description: string | null; site: string | null; language: string | null; image: string | null; page_type: "article" | "documentation" | "forum" | "product" | "listing" | "collection" | "service" | "chat" | "pdf" | "other"; product?: { name?: string | null; price?: string | null; currency?: string | null; sku?: string | null; availability?: "InStock" | "OutOfStock" | null } | null; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null; complete: boolean; warnings: Array<{ kind: string; message: string }>; next_cursor: string | null; next_page?: string | null; pages?: number | null; via: "user" | "own" | "http" | "file"; strategy_used: "three-phase" | "simple"; extraction_time_ms: number; navigation_time_ms?: number | null } };
  };
  show_panel: {
    request: Record<string, unknown>;
    output: { card: string; shown: { status: "success"; url: string; title: string; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; domain: string; author: string | null; description: string | null; content_excerpt: string | null; published_date: string | null; image_url: string | null; extra: { page_url: string; page_title: string; message_count: number; exchange_count: number; extraction_method: string; claude_extension_version: string; read_by: string }; turns: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }>; complete: boolean; warnings: Array<{ kind: string; message: string }>; page?: { status: "success"; url: string | null; title: string | null; author: string | null; published: string | null; description: string | null; site: string | null; language: string | null; image: string | null; page_type: "article" | "documentation" | "forum" | "product" | "listing" | "collection" | "service" | "chat" | "pdf" | "other"; product?: { name?: string | null; price?: string | null; currency?: string | null; sku?: string | null; availability?: "InStock" | "OutOfStock" | null } | null; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null; complete: boolean; warnings: Array<{ kind: string; message: string }>; next_cursor: string | null; next_page?: string | null; pages?: number | null; via: "user" | "own" | "http" | "file"; strategy_used: "three-phase" | "simple"; extraction_time_ms: number; navigation_time_ms?: number | null } | null; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null } };
  };
  save_card: {
    request: { card: string };
    output: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" };
  };
  ask_about_card: {
    request: { card: string; prompt?: string };
    output: { id: string; status: "success"; answer: string; model: string; prompt: string; sources: Array<{ url: string | null; title: string | null; via: "user" | "own" | "http" | "file" }>; parts: number; complete: boolean; warnings: Array<{ kind: string; message: string }>; saved?: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" } | null };
  };
  show_table: {
    request: { list: { tab?: string; url?: string; file?: string; ref?: string; pages?: number; cursor?: string; via?: "user" | "own" | "http"; timeout?: number } };
    output: { id: string; goes_on: boolean; status: "success"; url: string | null; ref: string | null; columns: Array<string>; rows: Array<Record<string, unknown>>; count: number; total: number | null; pages: number; complete: boolean; warnings: Array<{ kind: string; message: string }>; lists: Array<{ ref: string; rows: number; columns: Array<string>; first: string }>; next_cursor: string | null; via: "user" | "own" | "http" | "file" };
  };
  table_text: {
    request: { id: string };
    output: string;
  };
  live_list: {
    request: { list?: string };
    output: { table: { id: string; goes_on: boolean; status: "success"; url: string | null; ref: string | null; columns: Array<string>; rows: Array<Record<string, unknown>>; count: number; total: number | null; pages: number; complete: boolean; warnings: Array<{ kind: string; message: string }>; lists: Array<{ ref: string; rows: number; columns: Array<string>; first: string }>; next_cursor: string | null; via: "user" | "own" | "http" | "file" }; is_main: boolean };
  };
  jobs: {
    request: Record<string, unknown>;
    output: Array<{ kind: "watch" | "schedule"; name: string; timing: { every?: string | null; cron?: string | null; zone?: string | null }; due: string; last: { outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> } | null; events: Array<{ outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> }>; url: string | null; script: string | null; facts: Array<string>; inputs: Record<string, unknown> }>;
  };
  job: {
    request: { job: { kind: "watch" | "schedule"; name: string } };
    output: { kind: "watch" | "schedule"; name: string; timing: { every?: string | null; cron?: string | null; zone?: string | null }; due: string; last: { outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> } | null; events: Array<{ outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> }>; url: string | null; script: string | null; facts: Array<string>; inputs: Record<string, unknown> };
  };
  add_watch: {
    request: { name: string; timing: { every?: string; cron?: string; zone?: string }; url: string; selector?: string; start?: string; end?: string; records?: boolean; list?: string; pages?: number; below?: string; via?: "user" | "own" | "http" | "file"; profile?: string };
    output: string;
  };
  add_schedule: {
    request: { name: string; timing: { every?: string; cron?: string; zone?: string }; script: string; inputs: Record<string, unknown>; passwords: Record<string, unknown>; site: string; in_my_browser: boolean; rows?: string; out?: string };
    output: string;
  };
  run_job: {
    request: { job: { kind: "watch" | "schedule"; name: string }; accept?: boolean };
    output: { outcome: "first" | "same" | "changed" | "passed" | "failed"; at: string; message: string; diff: string; reached?: boolean; error?: string | null; hint?: string | null; gem?: string | null; version?: number | null; run_id?: string | null; files?: Array<string>; warnings?: Array<{ kind: string; message: string }> };
  };
  retime_job: {
    request: { job: { kind: "watch" | "schedule"; name: string }; timing: { every?: string; cron?: string; zone?: string } };
    output: null;
  };
  remove_job: {
    request: { job: { kind: "watch" | "schedule"; name: string } };
    output: string | null;
  };
  tag_gem: {
    request: { id: string; add?: Array<string>; remove?: Array<string> };
    output: Array<string>;
  };
  delete_gem: {
    request: { id: string };
    output: string;
  };
  deleted_gems: {
    request: Record<string, unknown>;
    output: Array<{ id: string; title: string }>;
  };
  restore_gem: {
    request: { id: string };
    output: string;
  };
  gem_history: {
    request: { id: string };
    output: { status: "success"; id: string; versions: Array<{ version: number; saved_at: string; title: string; bytes: number; complete: boolean; current: boolean; edited: boolean; set_aside: boolean }> };
  };
  gem_version: {
    request: { id: string; version: number };
    output: { gem: { status: "success"; id: string; title: string; url: string | null; domain: string | null; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; tags: Array<string>; summary: string | null; complete: boolean; unread?: boolean; created_at: string; updated_at: string; author: string | null; description: string | null; published: string | null; image: string | null; prompt?: string | null; sources: Array<string>; enrichment: { tags: Array<string>; summary: string; provider: string; model: string; enriched_at: string } | null; extra: Record<string, unknown>; highlights?: Array<{ id: string; text: string; note: string | null; created_at: string }>; pictures?: Array<string>; content: string; turns?: Array<{ role: "user" | "assistant"; content: string; activity?: Array<string> }> | null; next_cursor: string | null }; changes: { status: "success"; id: string; from: number; to: number; diff: string } };
  };
  restore_version: {
    request: { id: string; version: number };
    output: null;
  };
  save_answer: {
    request: { answer: string };
    output: { id: string; outcome: "added" | "updated" | "unchanged" | "kept" };
  };
  gem_pictures: {
    request: { id: string; version?: number };
    output: Record<string, string>;
  };
  change_highlight: {
    request: { id: string; highlight: string; note?: string };
    output: null;
  };
  ask_library: {
    request: { search: { query?: string; tag?: string; site?: string; source_type?: string; since?: string; until?: string; limit?: number; offset?: number } };
    output: { id: string; status: "success"; question: string; answered: boolean; answer: string; model: string | null; sources: Array<{ number: number; cited: boolean; id: string; title: string; url: string | null; domain: string | null; source_type: "Article" | "Chat" | "Code" | "Docs" | "Email" | "News" | "QA" | "Research" | "Social" | "YouTube" | "Other"; tags: Array<string>; summary: string | null; complete: boolean; unread?: boolean; created_at: string; updated_at: string; passages: Array<{ text: string; cursor?: string | null; turn?: number | null; heading?: string | null; highlight?: string | null }> }>; warnings: Array<{ kind: string; message: string }> };
  };
  import_library: {
    request: { upload: string };
    output: { status: "success"; added: number; updated: number; unchanged: number; empty: number; damaged: number; bookmarks: number; skipped: number; warnings: Array<{ kind: string; message: string }> };
  };
  export_library: {
    request: { folder: string };
    output: { folder: string; count: number; edited: number; blocked: number };
  };
  unread_bookmarks: {
    request: Record<string, unknown>;
    output: number;
  };
  read_bookmarks: {
    request: Record<string, unknown>;
    output: { status: "success"; read: number; failed: number; left: number; warnings: Array<{ kind: string; message: string }> };
  };
  restore_backup: {
    request: { upload: string };
    output: { status: "success"; gems: number; versions: number; pictures: number; earlier: string | null };
  };
  save_site: {
    request: { url: string; limit: number; is_whole_site: boolean; excluding: Array<string>; ignores_robots: boolean; folder?: string; via?: "user" | "own" | "http" | "file"; profile?: string };
    output: { read: number; folder: string | null; left: number; complete: boolean; failures: Array<string>; warnings: Array<{ kind: string; message: string }> };
  };
  prepare_download: {
    request: { of: "run_file"; run_id: string; index: number } | { of: "run_output"; run_id: string; output: string; format: "csv" | "xlsx" } | { of: "table"; id: string; columns?: Array<Array<unknown>>; format: "csv" | "xlsx" } | { of: "job_file"; name: string; at: string; index: number } | { of: "batch_results"; script: string; format: "csv" | "xlsx" } | { of: "script"; script: string } | { of: "playwright"; script: string } | { of: "notes" } | { of: "backup" };
    output: { id: string; name: string; bytes: number; notes: Array<string> };
  };
  download_piece: {
    request: { id: string; offset: number };
    output: string;
  };
  settings: {
    request: { name?: string; value?: string };
    output: Array<{ name: string; kind: "text" | "number" | "switch" | "key"; about: string; value: string | null; overridden_by: string | null }>;
  };
  list_models: {
    request: { provider: string };
    output: Array<string>;
  };
  test_model: {
    request: Record<string, unknown>;
    output: string;
  };
  sites: {
    request: { change?: "allow" | "block" | "forget"; site?: string };
    output: { allowed: Array<string>; blocked: Array<string> };
  };
  doctor: {
    request: Record<string, unknown>;
    output: Array<{ name: string; status: "ok" | "failed" | "warning"; detail: string; fix: string | null }>;
  };
  set_up: {
    request: Record<string, unknown>;
    output: { extension_dir: string; firefox_extension: string | null; warnings: Array<{ kind: string; message: string }> };
  };
  logins: {
    request: Record<string, unknown>;
    output: { secrets: Array<{ name: string; origins: Array<string>; kept_in: string; totp: boolean }>; profiles: Array<string> };
  };
  set_secret: {
    request: { name: string; sites?: Array<string>; value?: string; totp?: boolean };
    output: null;
  };
  store_password: {
    request: { input: string; site: string; value: string };
    output: string;
  };
  keep_login: {
    request: Record<string, unknown>;
    output: string;
  };
  log_in: {
    request: { profile: string; url: string };
    output: null;
  };
  new_script: {
    request: { title: string; start_url: string };
    output: string;
  };
  sample_script: {
    request: Record<string, unknown>;
    output: string;
  };
  rename_script: {
    request: { script: string; title: string };
    output: string;
  };
  duplicate_script: {
    request: { script: string };
    output: string;
  };
  delete_script: {
    request: { script: string };
    output: string;
  };
  deleted_scripts: {
    request: Record<string, unknown>;
    output: Array<{ id: string; title: string }>;
  };
  restore_script: {
    request: { id: string };
    output: string;
  };
  import_script: {
    request: { upload: string };
    output: { script: string; notes: Array<string> };
  };
  open_script: {
    request: { script: string };
    output: null;
  };
  edit_script: {
    request: { version: string; change: { do: "steps"; edit: { operation: "add" | "edit" | "remove"; step_index?: number; path?: string; step_data?: Record<string, unknown> } } | { do: "move"; path: string; to: number } | { do: "make_input"; path: string; name: string; secret: boolean } | { do: "input"; name: string; to?: { name: string; type: "string" | "number" | "boolean" | "select" | "secret"; description: string; value: string; options: Array<string>; may_be_empty: boolean } } | { do: "start"; url: string } | { do: "profile"; name?: string } | { do: "text"; text: string } | { do: "apply"; card: number; path?: string; verb?: string } | { do: "collect"; step: { path?: string; title: string; list?: string; pages?: number; columns?: Array<Array<unknown>> } } | { do: "accept"; path: string } | { do: "offer"; entry: number } | { do: "undo" } | { do: "redo" } };
    output: string;
  };
  control: {
    request: { do: "record" } | { do: "run"; inputs: Record<string, unknown>; from?: string; to?: string; in_my_browser?: boolean } | { do: "stop" } | { do: "go_on" } | { do: "start_over" } | { do: "stop_answer" } | { do: "start_afresh" } | { do: "go_back" };
    output: null;
  };
  ask_assistant: {
    request: { text: string };
    output: null;
  };
  list_runs: {
    request: { script: string; limit: number };
    output: Array<{ run_id: string; started: string; standing: "passed" | "failed" | "stopped" | "partial"; inputs: Record<string, unknown>; gist: string }>;
  };
  get_run: {
    request: { run_id: string };
    output: { started: string; standing: "passed" | "failed" | "stopped" | "partial"; inputs: Record<string, unknown>; result: { status: "running" | "passed" | "failed"; outputs: Record<string, unknown>; steps: Array<{ path: string; action: string; title: string; status: "running" | "passed" | "failed"; ms: number; healed: boolean; healed_to?: string | null }>; url: string | null; messages: Array<string>; failure: { error_type: string; message: string; cause: "in_frame" | "late" | "covered" | "hidden" | "disabled" | "renamed" | "ambiguous" | "gone" | "no_option" | "login_page" | "error_page" | "dialog" | "refused" | "other"; possible_causes: Array<string>; suggested_fixes: Array<{ type: string; description: string; edit: { script: string; operation: "add" | "edit" | "remove"; step_index: number | null; path?: string | null; step_data?: Record<string, unknown> | null }; step_modification?: unknown; new_locators?: unknown }>; page_state_hint: string; step_index: number | null; path: string | null; url: string | null; screenshot: string | null; accept?: string | null } | null; files: Array<string>; warnings: Array<{ kind: string; message: string }>; via: "user" | "own" | "http" | "file"; run_id: string; ms: number }; lengths: Record<string, number> };
  };
  run_picture: {
    request: { run_id: string };
    output: string;
  };
  batch: {
    request: { script: string; only_troubled?: boolean; offset?: number };
    output: { title: string; fields: Array<{ name: string; type: "string" | "number" | "boolean" | "select" | "secret"; description?: string; required: boolean; default?: unknown; options?: Array<string>; control: "text" | "lines" | "number" | "date" | "switch" | "file" | "secret" | "choice" | "open_choice"; is_used: boolean; is_remembered: boolean; may_be_empty: boolean; stored_for: Array<string> }>; setup: { file_name: string; worksheets: Array<string>; worksheet: string | null; headings: Array<{ name: string; samples: Array<string>; empty: number }>; matches: Record<string, string>; inputs: Record<string, unknown>; erased: Array<string>; total: number; notes: Array<string> } | null; is_held: boolean; needs_file: boolean; is_running: boolean; is_stopping: boolean; passed: number; failed: number; interrupted: number; rows: Array<{ row: number; status: "passed" | "failed" | "interrupted"; inputs: Record<string, unknown>; outputs: Record<string, unknown>; error: string | null }>; warnings: Array<{ kind: string; message: string }>; error: { kind: string; message: string; hint: string } | null };
  };
  choose_rows: {
    request: { script: string; upload?: string; worksheet?: string };
    output: null;
  };
  start_batch: {
    request: { script: string; rows: "one" | "rest" | "failed"; matches: Record<string, string>; inputs: Record<string, unknown>; in_my_browser: boolean; jobs: number };
    output: null;
  };
  stop_batch: {
    request: { script: string };
    output: null;
  };
  reset_batch: {
    request: { script: string; remove?: boolean };
    output: string | null;
  };
}

export type State = { script: { name: string; title: string; profile: string | null; text: string; version: string; start_url: string; inputs: Array<{ name: string; type: "string" | "number" | "boolean" | "select" | "secret"; description?: string; required: boolean; default?: unknown; options?: Array<string>; control: "text" | "lines" | "number" | "date" | "switch" | "file" | "secret" | "choice" | "open_choice"; is_used: boolean; is_remembered: boolean; may_be_empty: boolean; stored_for: Array<string> }>; steps: Array<{ path: string; label: string; verb: string; title: string; has_target: boolean; step: unknown }>; problems: Array<{ severity: "error" | "warning"; line: number; message: string; suggestion: string }>; proposals: Array<{ path: string; before: unknown; after: unknown; name: string; is_offer: boolean }> } | null; can_undo: boolean; can_redo: boolean; mode: "idle" | "recording" | "running"; view: { tabs: Array<{ id: string; title: string; url: string }>; shown: number; is_opening: boolean; dialog: Array<string> | null; wants_files: boolean | null; choice: { options: Array<string>; area: Array<number> } | null }; is_at_end: boolean; picked: { name: string; verb: string; path: string | null; area: Array<number> | null; within: string | null; cards: Array<{ locator: unknown; stability: "low" | "medium" | "high"; confidence: number; reasoning: string }> } | null; progress: Record<string, { path: string; action: string; title: string; status: "running" | "passed" | "failed"; ms: number; healed: boolean; healed_to?: string | null }>; paused: string | null; run: { started: string; standing: "passed" | "failed" | "stopped" | "partial"; inputs: Record<string, unknown>; result: { status: "running" | "passed" | "failed"; outputs: Record<string, unknown>; steps: Array<{ path: string; action: string; title: string; status: "running" | "passed" | "failed"; ms: number; healed: boolean; healed_to?: string | null }>; url: string | null; messages: Array<string>; failure: { error_type: string; message: string; cause: "in_frame" | "late" | "covered" | "hidden" | "disabled" | "renamed" | "ambiguous" | "gone" | "no_option" | "login_page" | "error_page" | "dialog" | "refused" | "other"; possible_causes: Array<string>; suggested_fixes: Array<{ type: string; description: string; edit: { script: string; operation: "add" | "edit" | "remove"; step_index: number | null; path?: string | null; step_data?: Record<string, unknown> | null }; step_modification?: unknown; new_locators?: unknown }>; page_state_hint: string; step_index: number | null; path: string | null; url: string | null; screenshot: string | null; accept?: string | null } | null; files: Array<string>; warnings: Array<{ kind: string; message: string }>; via: "user" | "own" | "http" | "file"; run_id: string; ms: number }; lengths: Record<string, number> } | null; run_version: string; error: { kind: string; message: string; hint: string } | null; is_answering: boolean };

export type Talk = { entries: Array<{ kind: "user"; text: string } | { kind: "assistant"; text: string } | { kind: "tool"; name: string; state: "running" | "done" | "failed" } | { kind: "card"; card: { title: string; edit: unknown; before: unknown }; is_applied: boolean } | { kind: "notice"; text: string }>; spending: { input_tokens: number; cached_tokens: number; output_tokens: number; dollars: number }; unanswered: string | null; has_earlier: boolean };

// Forms and dialogs.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icon";

/** A submit handler that is given the form's fields by name. */
export function submitted(handle: (field: (name: string) => string, form: HTMLFormElement) => unknown) {
  return (event: JSX.TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    handle((name) => String(fields.get(name) ?? ""), event.currentTarget);
  };
}

/** Looks and submits like an `input`, which would drop a value's line breaks. Shift+Enter adds one. */
export function TextField({
  label,
  ...field
}: {
  label: string;
  name: string;
  defaultValue: string;
  required?: boolean;
}) {
  const submit = (event: JSX.TargetedKeyboardEvent<HTMLTextAreaElement>) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  };
  return (
    <label>
      {label} <textarea class="lines" rows={1} onKeyDown={submit} {...field} />
    </label>
  );
}

/** Whether a field still holds `original`, but for the line breaks that a browser changes or drops. */
export function isUntouched(entered: string, original: string, lineBreak = "\n"): boolean {
  return entered === original.replace(/\r\n?|\n/g, lineBreak);
}

export function Modal({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    shown?.querySelector<HTMLElement>("input,select,textarea,.primary")?.focus();
    // Closing gives the focus back.
    return () => shown?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose}>
      <div class="row">
        <h2 class="grow">{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

export function FileButton({
  children,
  onFiles,
  ...rest
}: {
  children: string;
  onFiles(files: File[]): void;
  multiple?: boolean;
  disabled?: boolean;
}) {
  const chosen = ({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>) => {
    const files = Array.from(currentTarget.files ?? []);
    currentTarget.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <label class="button">
      {children}
      <input type="file" class="unseen" onChange={chosen} {...rest} />
    </label>
  );
}

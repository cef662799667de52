"""Uses in JavaScript and TypeScript. See marks.py."""


def test_a_method_is_told_from_a_method_of_the_same_name_by_its_receiver(code):
    code.check(
        {
            "store.ts": """
                export class Store {
                  ★close() {}
                  stop() { [1].forEach(() => this.✓close()) }
                  later() { return function () { this.≈close() } }
                }
                export class Door { close() {} }
            """,
            "main.ts": """
                import * as fs from 'node:fs'
                import { Store, Door } from './store'
                async function open(): Promise<Store> { return new Store() }
                async function run(store: Store | null, all: Store[], socket: WebSocket, anything: any) {
                  store?.✓close();
                  (await open()).✓close()
                  all.forEach(each => each.✓close())
                  new Door().close()
                  fs.close(3)
                  socket.≈close()
                  anything.≈close()
                }
            """,
        }
    )


def test_a_function_is_followed_through_reexports_aliases_and_path_settings(code):
    code.check(
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}\n',
            "src/prices.ts": "export function ★total() {}\n",
            "src/index.ts": """
                export * from './prices.js'
                export { ✓total as ✓amount } from './prices'
            """,
            "src/other.ts": "export function total() {}\n",
            "a.ts": """
                import { ✓total, ✓amount } from '@/index'
                import * as other from '@/other'
                ✓total(✓amount(), other.total())
            """,
        }
    )


def test_commonjs_exports_are_followed(code):
    code.check(
        {
            "prices.js": """
                function ★total() {}
                module.exports = { ✓total }
            """,
            "a.js": """
                const { ✓total } = require('./prices')
                const prices = require('./prices')
                ✓total(prices.✓total())
            """,
        }
    )


def test_locals_hide_a_function(code):
    code.check(
        {
            "a.js": """
                export function ★total() {}
                function parameter({ ≈total }) { return total }
                function hoisted() { total(); if (1) { var total } }
                function block() { { let total; total++ } return ✓total() }
                try {} catch (total) { total }
                const text = `¶total ${✓total()}` // ¶total
                const keys = { total: 1 }
            """,
        }
    )


def test_a_field_is_found_in_the_literals_of_its_interface(code):
    code.check(
        {
            "a.ts": """
                interface Options { ★depth: number }
                interface Pool { ≈depth: number; width: number }
                class Deep implements Options { ✓depth = 9 }
                function walk({ ✓depth: levels }: Options): Options { return { ✓depth: levels } }
                walk({ ✓depth: 1 })
                const pool: Pool = { ≈depth: 1, width: 2 }
                type Depth = Options['✓depth']
            """,
        }
    )


def test_a_type_alias_is_followed_past_long_parameters(code):
    code.check(
        {
            "a.ts": """
                class Store { ★close() {} }
                type Handle<
                  T,
                > = Store
                function run(handle: Handle<1>) { handle.✓close() }
            """,
        }
    )


def test_an_element_of_a_list_is_not_the_list(code):
    code.check(
        {
            "a.ts": """
                class Row { ★push() {} }
                function run(rows: Row[], byName: Map<string, Row>) {
                  rows.push(new Row())
                  rows[0].✓push()
                  byName.get('a').✓push()
                }
            """,
        }
    )


def test_a_promise_is_not_what_it_resolves_to(code):
    code.check(
        {
            "a.ts": """
                class Task { ★catch() {} }
                async function start(): Promise<Task> { return new Task() }
                start().≈catch()
            """,
        }
    )


def test_a_global_interface_may_belong_to_the_platform(code):
    code.check(
        {
            "global.d.ts": "declare interface ★String { shout(): string }\n",
            "a.ts": "export const text = ≈String(1)\n",
        }
    )


def test_a_declared_global_is_known_to_every_file(code):
    code.check(
        {
            "global.d.ts": "declare var ★DEBUG: boolean\n",
            "a.ts": "export const level = ✓DEBUG ? 1 : 0\n",
        }
    )


def test_methods_of_two_literals_in_one_function_are_two_symbols(code):
    code.check(
        {
            "a.js": """
                function make(flag) {
                  if (flag) return { ★message() {} }
                  return { ≈message() {} }
                }
            """,
        }
    )


def test_a_getter_and_its_setter_are_one_symbol(code):
    code.check(
        {
            "a.js": """
                class Cart {
                  get ★total() {}
                  set ✓total(value) {}
                }
            """,
        }
    )


def test_a_component_is_used_by_its_tag(code):
    code.check(
        {
            "button.tsx": "export const ★Button = () => <b>¶Button</b>\n",
            "page.tsx": """
                import { ✓Button } from './button'
                const page = <✓Button title="¶Button"></✓Button>
            """,
        }
    )

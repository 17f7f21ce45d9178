//! Routes messages between many clients and one extension, and leases each tab to one client at a time.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tabreel_browser::link::{Hello, TabLogs};

use super::pages::Request;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Client(pub u64);

#[derive(Debug)]
pub enum Action {
    ToExtension(String),
    ToClient(Client, String),
    /// Answer this request with the host's own checks.
    Check(Client, u64),
    /// A request from the popup.
    Run(Request),
    Cancel(u64),
}

#[derive(Default)]
pub struct Router {
    hello: Option<Hello>,
    /// Clients that came before the extension had introduced itself.
    early: Vec<RequestId>,
    last_id: u64,
    pending: HashMap<u64, Pending>,
    leases: HashMap<u32, Lease>,
    /// What each client that is acting has said that it is doing.
    doing: HashMap<Client, String>,
    /// The user has pressed Stop, and nothing more of theirs reaches the browser.
    stopped: HashSet<Client>,
    logs: TabLogs,
}

type RequestId = (Client, u64);

enum Pending {
    Call(RequestId),
    /// The tab will be the asker's, or be closed at once if the asker has gone.
    Open(Option<RequestId>),
    Release(u32),
}

struct Lease {
    /// None while the extension is putting the tab back.
    holder: Option<Client>,
    waiting: VecDeque<RequestId>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Message<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    method: String,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    params: Option<&'a RawValue>,
    #[serde(rename = "sessionId", skip_serializing_if = "Option::is_none")]
    session: Option<String>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    result: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    error: Option<&'a RawValue>,
    #[serde(skip_serializing)]
    tab: Option<u32>,
}

#[derive(Deserialize)]
struct OfTab {
    tab: u32,
}

impl Router {
    pub fn hello(&self) -> Hello {
        self.hello.clone().unwrap_or_default()
    }

    pub fn hear_client(&mut self, client: Client, text: &str) -> Vec<Action> {
        let Ok(message @ Message { id: Some(id), .. }) = serde_json::from_str(text) else {
            return Vec::new();
        };
        let asker = (client, id);
        let tab = || parse(message.params).map(|OfTab { tab }| tab);
        match message.method.as_str() {
            _ if self.stopped.contains(&client) => vec![refusal(asker)],
            "Tabreel.doing" => {
                #[derive(Deserialize)]
                struct Doing {
                    text: String,
                }
                self.doing.extend(parse(message.params).map(|Doing { text }| (client, text)));
                vec![self.activity()]
            }
            "Tabreel.hello" => {
                self.early.push(asker);
                self.greet()
            }
            "Tabreel.check" => vec![Action::Check(client, id)],
            "Tabreel.log" => {
                tab().map(|tab| answer(asker, &self.logs.of(tab))).into_iter().collect()
            }
            "Tabreel.lease" => tab().and_then(|tab| self.lease(tab, asker)).into_iter().collect(),
            "Tabreel.release" => {
                tab().and_then(|tab| self.release(tab, client)).into_iter().collect()
            }
            "Tabreel.open" => vec![self.forward(message, Pending::Open(Some(asker)))],
            _ => vec![self.forward(message, Pending::Call(asker))],
        }
    }

    pub fn hear_extension(&mut self, text: &str) -> Vec<Action> {
        #[derive(Deserialize)]
        struct Cancelled {
            request: u64,
        }
        let Ok(message) = serde_json::from_str::<Message>(text) else {
            tracing::warn!("the extension sent a message that is not understood");
            return Vec::new();
        };
        let action = match (message.id, message.method.as_str()) {
            (Some(id), _) => {
                self.pending.remove(&id).and_then(|pending| self.settle(pending, message))
            }
            (None, "Tabreel.hello") => {
                self.hello = parse(message.params)
                    .map(|hello| Hello { host: tabreel_web::BUILD.to_owned(), ..hello });
                return self.greet();
            }
            (None, "Tabreel.stop") => return self.stop(),
            (None, "Tabreel.request") => parse(message.params).map(Action::Run),
            (None, "Tabreel.cancel") => {
                parse(message.params).map(|Cancelled { request }| Action::Cancel(request))
            }
            (None, "Tabreel.closed") => {
                message.tab.into_iter().for_each(|tab| self.logs.forget(tab));
                None
            }
            (None, method) => {
                if let (Some(tab), Some(session), Some(params)) =
                    (message.tab, &message.session, message.params)
                {
                    self.logs.note(tab, session, method, params.get());
                }
                let holder = message.tab.and_then(|tab| self.leases.get(&tab)?.holder);
                holder.map(|holder| Action::ToClient(holder, text.to_owned()))
            }
        };
        action.into_iter().collect()
    }

    pub fn lose_client(&mut self, client: Client) -> Vec<Action> {
        self.early.retain(|(asker, _)| *asker != client);
        self.pending.retain(|_, pending| {
            if let Pending::Open(asker) = pending {
                asker.take_if(|(asker, _)| *asker == client);
            }
            !matches!(pending, Pending::Call((asker, _)) if *asker == client)
        });
        for lease in self.leases.values_mut() {
            lease.waiting.retain(|(asker, _)| *asker != client);
        }
        let tabs: Vec<u32> = self.leases.keys().copied().collect();
        let news = self.doing.remove(&client).map(|_| self.activity());
        let actions =
            tabs.into_iter().filter_map(|tab| self.release(tab, client)).chain(news).collect();
        self.stopped.remove(&client);
        actions
    }

    /// Each acting client is treated as gone, and told why.
    fn stop(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        for client in self.doing.keys().copied().collect::<Vec<_>>() {
            let calls = self.pending.values().filter_map(|pending| match pending {
                Pending::Call(asker) | Pending::Open(Some(asker)) => Some(asker),
                _ => None,
            });
            let waiting = self.leases.values().flat_map(|lease| &lease.waiting);
            actions.extend(
                calls.chain(waiting).filter(|asker| asker.0 == client).copied().map(refusal),
            );
            self.stopped.insert(client);
            actions.extend(self.lose_client(client));
            self.stopped.insert(client);
        }
        actions
    }

    fn activity(&self) -> Action {
        let doing: Vec<_> = self.doing.values().collect();
        Action::ToExtension(
            json!({ "method": "Tabreel.activity", "params": { "doing": doing } }).to_string(),
        )
    }

    fn greet(&mut self) -> Vec<Action> {
        let Some(hello) = &self.hello else { return Vec::new() };
        self.early.drain(..).map(|asker| answer(asker, hello)).collect()
    }

    fn lease(&mut self, tab: u32, asker: RequestId) -> Option<Action> {
        if let Some(lease) = self.leases.get_mut(&tab) {
            lease.waiting.push_back(asker);
            return None;
        }
        self.leases.insert(tab, Lease { holder: Some(asker.0), waiting: VecDeque::new() });
        Some(answer(asker, &json!({})))
    }

    fn release(&mut self, tab: u32, client: Client) -> Option<Action> {
        self.leases.get_mut(&tab)?.holder.take_if(|holder| *holder == client)?;
        Some(self.put_back(tab, self.stopped.contains(&client)))
    }

    fn put_back(&mut self, tab: u32, was_stopped: bool) -> Action {
        let id = self.expect(Pending::Release(tab));
        let params = if was_stopped {
            json!({ "tab": tab, "stopped": true })
        } else {
            json!({ "tab": tab })
        };
        Action::ToExtension(
            json!({ "id": id, "method": "Tabreel.release", "params": params }).to_string(),
        )
    }

    fn settle(&mut self, pending: Pending, message: Message) -> Option<Action> {
        let (client, id) = match pending {
            Pending::Call(asker) => asker,
            Pending::Open(asker) => {
                if let Some(OfTab { tab }) = parse(message.result) {
                    let holder = asker.map(|(client, _)| client);
                    self.leases.insert(tab, Lease { holder, waiting: VecDeque::new() });
                    if holder.is_none() {
                        return Some(self.put_back(tab, false));
                    }
                }
                asker?
            }
            Pending::Release(tab) => {
                let mut lease = self.leases.remove(&tab)?;
                let next = lease.waiting.pop_front()?;
                self.leases.insert(tab, Lease { holder: Some(next.0), ..lease });
                return Some(answer(next, &json!({})));
            }
        };
        Some(Action::ToClient(client, Message { id: Some(id), ..message }.to_json()))
    }

    fn forward(&mut self, message: Message, pending: Pending) -> Action {
        Action::ToExtension(Message { id: Some(self.expect(pending)), ..message }.to_json())
    }

    fn expect(&mut self, pending: Pending) -> u64 {
        self.last_id += 1;
        self.pending.insert(self.last_id, pending);
        self.last_id
    }
}

impl Message<'_> {
    fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

fn parse<T: DeserializeOwned>(raw: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

fn refusal((client, id): RequestId) -> Action {
    Action::ToClient(
        client,
        json!({ "id": id, "error": { "kind": "stopped", "message": "" } }).to_string(),
    )
}

fn answer((client, id): RequestId, result: &impl Serialize) -> Action {
    Action::ToClient(client, json!({ "id": id, "result": result }).to_string())
}

#[cfg(test)]
mod tests;

use super::*;

fn said(actions: Vec<Action>) -> Vec<String> {
    let line = |action| match action {
        Action::ToExtension(text) => format!("extension {text}"),
        Action::ToClient(Client(number), text) => format!("{number} {text}"),
        other => format!("{other:?}"),
    };
    actions.into_iter().map(line).collect()
}

#[test]
fn an_answer_goes_to_its_own_client_under_its_own_number() {
    let mut board = Router::default();
    board.hear_client(Client(1), r#"{"id":1,"method":"A"}"#);
    assert_eq!(
        said(board.hear_client(Client(2), r#"{"id":1,"method":"B"}"#)),
        [r#"extension {"id":2,"method":"B"}"#]
    );
    assert_eq!(
        said(board.hear_extension(r#"{"id":2,"result":"b"}"#)),
        [r#"2 {"id":1,"result":"b"}"#]
    );
    assert_eq!(
        said(board.hear_extension(r#"{"id":1,"result":"a"}"#)),
        [r#"1 {"id":1,"result":"a"}"#]
    );
}

#[test]
fn a_dead_clients_tab_is_put_back_and_then_passed_on() {
    let mut board = Router::default();
    let lease = r#"{"id":1,"method":"Tabreel.lease","params":{"tab":7}}"#;
    assert_eq!(board.hear_client(Client(1), lease).len(), 1);
    assert!(
        board.hear_client(Client(2), lease).is_empty()
            && board.hear_client(Client(3), lease).is_empty()
    );
    assert!(board.lose_client(Client(2)).is_empty());
    assert!(said(board.lose_client(Client(1)))[0].contains("Tabreel.release"));
    assert_eq!(
        said(board.hear_extension(r#"{"id":1,"result":{}}"#)),
        [r#"3 {"id":1,"result":{}}"#]
    );
    assert!(said(board.hear_extension(r#"{"method":"Page.x","tab":7}"#))[0].starts_with("3 "));
}

#[test]
fn a_tab_that_opens_for_a_dead_client_is_closed() {
    let mut board = Router::default();
    board.hear_client(Client(1), r#"{"id":1,"method":"Tabreel.open"}"#);
    board.lose_client(Client(1));
    assert!(
        said(board.hear_extension(r#"{"id":1,"result":{"tab":9}}"#))[0].contains("Tabreel.release")
    );
    board.hear_extension(r#"{"id":2,"result":{}}"#);
    assert!(board.leases.is_empty() && board.pending.is_empty());
}

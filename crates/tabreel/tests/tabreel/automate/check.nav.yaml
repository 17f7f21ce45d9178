name: check
version: "2.0.0"
start_url: /checker
inputs:
  email:
    type: string
    description: Email
  password:
    type: secret
    description: Password
  postcode:
    type: string
    description: Postcode
  address:
    type: string
    description: Address
steps:
  - fill: Email
    value: "{{email}}"
    locators:
      - {name: email}
      - {label: Email}
  - fill: Password
    value: "{{password}}"
    locators:
      - {name: password}
      - {label: Password}
  - click: Sign in
    locators:
      - {role: button, named: Sign in}
      - {id: sign-in}
      - {text: Sign in}
      - {selector: button.btn}
  - fill: Postcode
    value: "{{postcode}}"
    locators:
      - {name: postcode}
      - {label: Postcode}
  - click: Check availability
    locators:
      - {role: button, named: Check availability}
      - {id: check}
      - {text: Check availability}
  - select: Address
    value: "{{address}}"
    locators:
      - {name: address}
      - {label: Address}
      - {selector: "#more select"}
  - extract: result
    method: text
    store_as: result
    locators:
      - {id: result}
      - {selector: p.speed}

package storagestate

import (
	"encoding/json"
	"errors"
)

// Database is one IndexedDB database, as Playwright saves it with `indexedDB: true`.
type Database struct {
	Name    string  `json:"name"`
	Version float64 `json:"version"`
	Stores  []Store `json:"stores"`
}

// Store is an object store.
type Store struct {
	keyed
	AutoIncrement bool     `json:"autoIncrement"`
	Records       []Record `json:"records"`
	Indexes       []Index  `json:"indexes"`
}

// Index is an index of a Store.
type Index struct {
	keyed
	MultiEntry bool `json:"multiEntry"`
	Unique     bool `json:"unique"`
}

type keyed struct {
	Name         string   `json:"name"`
	KeyPath      *string  `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
}

// Record has its key and its value as plain JSON, or else in Playwright's encoding of dates, bytes and the like.
type Record struct {
	Key          json.RawMessage `json:"key,omitempty"`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty"`
}

// check refuses what the browser would, since there a database that cannot be made is merely absent.
func (d Database) check() error {
	if d.Version < 1 {
		return errors.New(`with no "version"; give one from 1`)
	}
	for _, store := range d.Stores {
		ownKeys := store.KeyPath != nil || store.KeyPathArray != nil
		for _, record := range store.Records {
			if hasKey := record.Key != nil || record.KeyEncoded != nil; !hasKey && !ownKeys && !store.AutoIncrement {
				return errors.New(`with a record that has no "key", in a store that has no "keyPath"; save it again`)
			}
		}
	}
	return nil
}

func (o Origin) records() (all []Record) {
	for _, database := range o.IndexedDB {
		for _, store := range database.Stores {
			all = append(all, store.Records...)
		}
	}
	return all
}

// name is the record's key if that is text, which says what its value is as an item's name does.
func (r Record) name() (name string) {
	_ = json.Unmarshal(r.Key, &name)
	return name
}
